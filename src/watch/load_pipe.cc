#include "watch/load_pipe.h"

#include <fcntl.h>

#include <array>

#include "io/error.h"

namespace gyre::watch {

Result<void> LoadPipe::open() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) return io::system_error(errno, "pipe");
  reader_ = Fd(ends[0]);
  writer_ = Fd(ends[1]);
  if (const int status = watch(ends[0], EPOLLIN)) return io::system_error(status, "epoll_ctl");
  return {};
}

void LoadPipe::on_ready(uint32_t) {
  std::array<char, 16384> chunk;
  const ssize_t size = ::read(reader_.get(), chunk.data(), chunk.size());
  if (size <= 0) return;
  std::string_view rest = received_.append(chunk.data(), size);
  while (const auto report = modules::LoadReport::take(rest)) listener_(*report);
  received_.erase(0, received_.size() - rest.size());
}

}  // namespace gyre::watch
