#pragma once

#include "io/loop.h"

namespace gyre::io {

// Keeps a loop going for something that has no descriptor, such as a task from another thread.
class LoopHold final : private Watcher {
 public:
  explicit LoopHold(Loop& loop) : Watcher(loop.poller()) {}

  void set(bool held) { hold_loop(held); }

 private:
  void on_ready(uint32_t) override {}
};

}  // namespace gyre::io
