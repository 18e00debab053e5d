#pragma once

#include <sys/epoll.h>

#include <array>
#include <cstdint>
#include <span>

#include "base/fd.h"

namespace gyre::io {

class Watcher;

// gyre's own epoll set, level-triggered. Sockets live here and not in libuv, whose handles only
// their loop's thread may look at.
class Poller {
 public:
  Poller();

  int fd() const { return epoll_.get(); }
  // Whether any watcher is holding the process open.
  bool alive() const { return holds_ > 0; }

  // Blocks for up to `timeout_ms` (forever if negative), and returns how many watchers are ready.
  size_t wait(int timeout_ms);
  // How many of those are still to be called.
  size_t ready() const { return undispatched_.size(); }
  void dispatch_next();

 private:
  friend Watcher;
  void forget(const Watcher* watcher);

  Fd epoll_;
  std::array<epoll_event, 256> events_;
  std::span<epoll_event> undispatched_;
  size_t holds_ = 0;
};

// Waits for events on a descriptor that it does not own, and that must outlive its interest.
class Watcher {
 public:
  explicit Watcher(Poller& poller) : poller_(poller) {}
  Watcher(const Watcher&) = delete;
  virtual ~Watcher();

 protected:
  // Replaces the events waited for; 0 stops. Returns 0 or a negative errno.
  int watch(int fd, uint32_t events);
  uint32_t watched() const { return events_; }
  // While any watcher holds it, the loop goes on.
  void hold_loop(bool hold);

 private:
  friend Poller;
  // May destroy this or any other watcher.
  virtual void on_ready(uint32_t events) = 0;

  Poller& poller_;
  int fd_ = -1;
  uint32_t events_ = 0;
  bool holds_loop_ = false;
};

}  // namespace gyre::io
