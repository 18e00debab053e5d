#include "io/process/hang_up.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <cstdlib>
#include <filesystem>
#include <optional>

#include "base/fd.h"

namespace gyre::io {
namespace {

std::optional<ino_t> socket_inode(int fd) {
  struct stat status{};
  if (fstat(fd, &status) != 0 || !S_ISSOCK(status.st_mode)) return std::nullopt;
  return status.st_ino;
}

bool is_of_pair(int fd) {
  const auto is_unnamed = [fd](auto get_name) {
    sockaddr_storage name{};
    socklen_t size = sizeof name;
    return get_name(fd, reinterpret_cast<sockaddr*>(&name), &size) == 0 &&
           size == sizeof(sa_family_t);
  };
  return is_unnamed(getsockname) && is_unnamed(getpeername);
}

}  // namespace

void hang_up_sockets(bool keeps_pairs) {
  const Fd nothing(open("/dev/null", O_RDWR | O_CLOEXEC));
  const auto output = socket_inode(STDOUT_FILENO);
  const auto errors = socket_inode(STDERR_FILENO);
  std::error_code failure;
  for (std::filesystem::directory_iterator entry("/proc/self/fd", failure), end;
       !failure && entry != end; entry.increment(failure)) {
    const auto fd = static_cast<int>(std::strtol(entry->path().filename().c_str(), nullptr, 10));
    const auto inode = socket_inode(fd);
    if (!inode || inode == output || inode == errors || (keeps_pairs && is_of_pair(fd))) continue;
    dup3(nothing.get(), fd, O_CLOEXEC);
  }
}

}  // namespace gyre::io
