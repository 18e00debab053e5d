#include "modules/files.h"

#include <fcntl.h>
#include <poll.h>

#include <cerrno>
#include <cstring>

#include "base/fd.h"

namespace gyre::modules {

Failure failed_call(const std::string& syscall, const std::string& path) {
  const int number = errno;
  const std::string code = ::strerrorname_np(number);
  std::string reason = ::strerrordesc_np(number);
  reason.front() = static_cast<char>(std::tolower(reason.front()));
  return Failure(Error{.code = code,
                       .message = code + ": " + reason + ", " + syscall + " '" + path + "'",
                       .number = -number,
                       .syscall = syscall,
                       .path = path});
}

Result<ByteBuffer> read_file(const std::string& path) {
  const Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return failed_call("open", path);
  return read_all(file.get(), path);
}

Result<ByteBuffer> read_all(int fd, const std::string& name) {
  constexpr size_t kStep = 32 * 1024;
  constexpr size_t kLargest = 1 << 29;  // No string can be longer.
  ByteBuffer contents;
  while (contents.size() < kLargest) {
    const MutableBytes room = contents.reserve(kStep);
    const ssize_t count = ::read(fd, room.data(), room.size());
    if (count == 0) return contents;
    if (count > 0) {
      contents.commit(count);
    } else if (errno == EAGAIN) {
      pollfd readable{.fd = fd, .events = POLLIN};
      ::poll(&readable, 1, -1);
    } else if (errno != EINTR) {
      return failed_call("read", name);
    }
  }
  errno = EFBIG;
  return failed_call("read", name);
}

}  // namespace gyre::modules
