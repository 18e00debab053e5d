#pragma once

#include <functional>
#include <vector>

#include "base/fd.h"
#include "base/guarded.h"

namespace gyre::io {

using Task = std::move_only_function<void()>;

// How other threads reach a loop. They share it, so posting to a loop that has ended is harmless.
class Mailbox {
 public:
  Mailbox();

  // From any thread: runs `task` on the loop. Posted tasks do not keep the loop alive.
  void post(Task task);
  // From any thread: ends the loop's wait.
  void wake() const;

 private:
  friend class Loop;
  std::vector<Task> take() { return tasks_.take(); }

  Fd event_;
  Guarded<std::vector<Task>> tasks_;
};

}  // namespace gyre::io
