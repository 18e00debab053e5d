#pragma once

#include <sys/types.h>

#include <set>

namespace gyre::cli {

// The processes that a program started and left behind. While this exists they become this
// process's children, and not init's. A daemon, which has a session of its own, is no stray.
class Strays {
 public:
  Strays();

  // Reaps those that have ended, and returns the rest. `program` is left to its owner.
  static std::set<pid_t> list(pid_t program = 0);
  // Asks each to end, once, or with `force` kills it. Returns whether any is left.
  bool end(bool force);

 private:
  std::set<pid_t> asked_;
};

}  // namespace gyre::cli
