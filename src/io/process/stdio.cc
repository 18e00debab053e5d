#include "io/process/stdio.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/uio.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <climits>
#include <optional>
#include <string>

namespace gyre::io {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::seconds kLongestStall(2);
constexpr std::chrono::seconds kLongestWait(30);
thread_local std::optional<Clock::time_point> deadline;

bool is_stream_socket(int fd) {
  int type = 0;
  socklen_t size = sizeof type;
  return getsockopt(fd, SOL_SOCKET, SO_TYPE, &type, &size) == 0 && type == SOCK_STREAM;
}

bool can_reopen(int fd, bool for_writing) {
  if (isatty(fd)) {
    // Output to a terminal blocks, as in Node. Opening a pseudo-terminal's master makes a new one.
    unsigned master = 0;
    return !for_writing && ioctl(fd, TIOCGPTN, &master) < 0;
  }
  if (descriptor_kind(fd) != DescriptorKind::kPipe) return false;
  // A new reader of a named pipe would never hear that the writer had already left.
  struct statfs system{};
  return for_writing || (fstatfs(fd, &system) == 0 && system.f_type == PIPEFS_MAGIC);
}

}  // namespace

DescriptorKind descriptor_kind(int fd) {
  using enum DescriptorKind;
  struct stat status{};
  if (fstat(fd, &status) < 0) return kUnusable;
  switch (status.st_mode & S_IFMT) {
    case S_IFIFO:
      return kPipe;
    case S_IFSOCK:
      return is_stream_socket(fd) ? kSocket : kUnusable;
    case S_IFCHR:
      return isatty(fd) ? kTerminal : kFile;
    case S_IFREG:
    case S_IFBLK:
      return kFile;
    default:
      return kUnusable;
  }
}

Fd reopen_nonblocking(int fd, bool for_writing) {
  if (!can_reopen(fd, for_writing)) return {};
  const std::string path = "/proc/self/fd/" + std::to_string(fd);
  const int access = fcntl(fd, F_GETFL) & O_ACCMODE;
  return Fd(open(path.c_str(), access | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
}

Bytes write_without_waiting(int fd, bool is_file, Bytes bytes) {
  const iovec vector{const_cast<uint8_t*>(bytes.data()), bytes.size()};
  const ssize_t count = pwritev2(fd, &vector, 1, -1, is_file ? 0 : RWF_NOWAIT);
  return bytes.subspan(std::max<ssize_t>(count, 0));
}

int write_fully(int fd, Bytes bytes) {
  while (!bytes.empty()) {
    // The descriptor may be a blocking one, but a pipe that has room takes this much at once.
    if (deadline && !wait_for_room(fd)) return -ETIMEDOUT;
    const size_t size = deadline ? std::min<size_t>(bytes.size(), PIPE_BUF) : bytes.size();
    if (const ssize_t count = write(fd, bytes.data(), size); count >= 0) {
      bytes = bytes.subspan(count);
    } else if (errno == EAGAIN) {
      if (!wait_for_room(fd)) return -ETIMEDOUT;
    } else if (errno != EINTR) {
      return -errno;
    }
  }
  return 0;
}

bool wait_for_room(int fd) {
  pollfd waited{.fd = fd, .events = POLLOUT};
  const auto until = std::min(deadline.value_or(Clock::now()), Clock::now() + kLongestStall);
  for (;;) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(until - Clock::now()).count();
    const int ready = poll(&waited, 1, deadline ? std::max<int>(left, 0) : -1);
    if (ready < 0 && errno == EINTR) continue;
    if (ready == 0) deadline = Clock::now();
    return ready > 0;
  }
}

void limit_waiting() {
  if (!deadline) deadline = Clock::now() + kLongestWait;
}

}  // namespace gyre::io
