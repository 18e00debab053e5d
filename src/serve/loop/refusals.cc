#include "serve/loop/refusals.h"

#include <poll.h>

#include <array>
#include <cerrno>
#include <vector>

namespace gyre::serve {
namespace {

constexpr Millis kLinger = 2000;
constexpr size_t kMostLingering = 1024;

// Returns false once the client has closed.
bool discard_input(int fd) {
  constexpr int kMostReads = 8;
  std::array<char, size_t{32} * 1024> ignored;
  for (int reads = 0; reads < kMostReads; reads++) {
    const ssize_t count = recv(fd, ignored.data(), ignored.size(), MSG_DONTWAIT);
    if (count <= 0) return count < 0 && errno == EAGAIN;
  }
  return true;
}

}  // namespace

void Refusals::refuse(Fd connection, std::string_view answer, Millis time) {
  discard_input(connection.get());
  send(connection.get(), answer.data(), answer.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  shutdown(connection.get(), SHUT_WR);
  if (lingering_.size() == kMostLingering) lingering_.pop_front();
  lingering_.push_back({std::move(connection), time + kLinger});
}

void Refusals::linger(Millis time) {
  if (lingering_.empty()) return;
  std::vector<pollfd> polled;
  for (const Refused& refused : lingering_) polled.push_back({refused.connection.get(), POLLIN});
  poll(polled.data(), polled.size(), 0);
  for (size_t i = 0; i < polled.size(); i++) {
    if (polled[i].revents != 0 && !discard_input(polled[i].fd)) lingering_[i].deadline = time;
  }
  std::erase_if(lingering_, [&](const Refused& refused) { return refused.deadline <= time; });
}

}  // namespace gyre::serve
