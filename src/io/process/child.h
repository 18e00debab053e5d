#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <vector>

#include "base/fd.h"
#include "base/path.h"
#include "base/result.h"
#include "io/poller.h"

namespace gyre::io {

// What to run, and how.
struct Command {
  // In `stdio`, in place of a descriptor to share.
  static constexpr int kIgnore = -1;
  static constexpr int kPipe = -2;

  Path file;  // With no slash, it is looked for on the child's PATH.
  std::vector<Path> arguments;
  std::optional<std::vector<Path>> environment;  // "NAME=value". By default, this process's.
  std::optional<Path> directory;
  std::vector<int> stdio;  // What each of the child's descriptors is.
  bool detached = false;
  std::optional<uid_t> user;
  std::optional<gid_t> group;
};

// This process's end of each kPipe, by the child's descriptor; the others are empty.
using Pipes = std::vector<Fd>;

struct Ending {
  int status = 0;
  int signal = 0;  // If it is not 0, there is no status.
};

// A process that this one started. Dropping it leaves the process running.
class Child {
 public:
  // The child borrows this process's memory until it has called execve(), so the cost does not grow
  // with the heap, as fork()'s does. A failure is a negative errno, and `pipes` may still be
  // filled.
  static std::expected<Child, int> start(const Command& command, Pipes& pipes);

  pid_t pid() const { return pid_; }
  // Becomes readable when the child ends.
  int fd() const { return pidfd_.get(); }
  // Returns 0 or a negative errno. It cannot hit a later process with the same pid.
  int kill(int signal) const;
  // Blocks until the child has ended. Call it once.
  Ending wait() const;

 private:
  Child(pid_t pid, Fd pidfd) : pid_(pid), pidfd_(std::move(pidfd)) {}

  pid_t pid_;
  Fd pidfd_;
};

// Waits for a child on the loop.
class ChildWatch final : private Watcher {
 public:
  // `on_end` may destroy this.
  ChildWatch(Poller& poller, Child child, std::move_only_function<void(Ending)> on_end);
  // A child that is still running goes on, and leaves no zombie.
  ~ChildWatch() override;

  // Returns 0, or a negative errno after ending the child.
  int start();
  const Child& child() const { return child_; }
  void set_referenced(bool referenced) { hold_loop(referenced && watched() != 0); }

 private:
  void on_ready(uint32_t events) override;

  Child child_;
  std::move_only_function<void(Ending)> on_end_;
};

}  // namespace gyre::io
