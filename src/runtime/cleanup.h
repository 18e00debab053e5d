#pragma once

#include <utility>

#include "io/mailbox.h"

namespace gyre::runtime {

// Native code's last chance to use a realm, after scripts have stopped. A worker always gets it,
// and the main thread when it has run out of work. It is kept in Realm::state().
struct Cleanup {
  void run() {
    if (task) std::exchange(task, nullptr)();
  }

  io::Task task;
  // Runs on the main thread however the process ends by itself, just before it does.
  io::Task at_process_exit;
};

}  // namespace gyre::runtime
