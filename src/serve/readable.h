#pragma once

#include "io/mailbox.h"
#include "io/poller.h"

namespace gyre::serve {

// Runs a task whenever a descriptor, which it does not own, has something to read.
class WhenReadable final : private io::Watcher {
 public:
  WhenReadable(io::Poller& poller, io::Task task) : Watcher(poller), task_(std::move(task)) {}

  // Returns 0 or a negative errno.
  int start(int fd) { return watch(fd, EPOLLIN); }
  void stop() { watch(-1, 0); }

 private:
  void on_ready(uint32_t) override { task_(); }

  io::Task task_;
};

}  // namespace gyre::serve
