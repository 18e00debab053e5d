#include "io/poller.h"

#include <algorithm>
#include <bit>
#include <cerrno>

#include "base/check.h"
#include "io/heartbeat.h"

namespace gyre::io {
namespace {

// With many connections, each has left the processor's cache by its next event. A watcher is a base
// class in the middle of its object.
void prefetch_around(const void* watcher) {
  constexpr uintptr_t kLine = 64;
  const auto address = reinterpret_cast<uintptr_t>(watcher);
  for (const uintptr_t line : {address - 2 * kLine, address - kLine, address, address + kLine})
    __builtin_prefetch(std::bit_cast<const void*>(line));
}

}  // namespace

Poller::Poller() : epoll_(epoll_create1(EPOLL_CLOEXEC)) {}

size_t Poller::wait(int timeout_ms) {
  if (!undispatched_.empty()) return 0;  // The rest of a batch that was broken off.
  heartbeat.begin_wait();
  const int count = epoll_wait(fd(), events_.data(), events_.size(), timeout_ms);
  heartbeat.end_wait(std::cmp_less(count, events_.size()));
  GYRE_CHECK(count >= 0 || errno == EINTR);
  undispatched_ = std::span(events_).first(std::max(count, 0));
  return undispatched_.size();
}

void Poller::dispatch_next() {
  const epoll_event event = undispatched_.front();
  undispatched_ = undispatched_.subspan(1);
  if (!undispatched_.empty()) prefetch_around(undispatched_.front().data.ptr);
  if (auto* watcher = static_cast<Watcher*>(event.data.ptr)) watcher->on_ready(event.events);
}

void Poller::forget(const Watcher* watcher) {
  for (epoll_event& event : undispatched_) {
    if (event.data.ptr == watcher) event.data.ptr = nullptr;
  }
}

Watcher::~Watcher() {
  watch(fd_, 0);
  hold_loop(false);
}

int Watcher::watch(int fd, uint32_t events) {
  if (events == events_) return 0;
  epoll_event event{.events = events, .data = {.ptr = this}};
  if (events == 0) {
    // Closing would not do: another process may hold the same socket.
    epoll_ctl(poller_.fd(), EPOLL_CTL_DEL, fd_, &event);
    poller_.forget(this);
  } else if (epoll_ctl(poller_.fd(), events_ ? EPOLL_CTL_MOD : EPOLL_CTL_ADD, fd, &event) < 0) {
    return -errno;
  }
  fd_ = fd;
  events_ = events;
  return 0;
}

void Watcher::hold_loop(bool hold) {
  poller_.holds_ += int{hold} - int{holds_loop_};
  holds_loop_ = hold;
}

}  // namespace gyre::io
