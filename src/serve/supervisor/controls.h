#pragma once

// What the supervisor offers to the code that operates it, and what it asks in return. All calls
// are on the supervisor's one thread.

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "io/loop.h"
#include "serve/loop_table.h"
#include "serve/protocol.h"

namespace gyre::serve {

struct ProcessStatus {
  int loop = 0;
  int pid = 0;
  int generation = 0;  // Of the code: 1 at first, and higher after each reload.
  Phase phase = Phase::kGone;
  Millis age = 0;
};

class Controls {
 public:
  // Each is called exactly once, perhaps before the call that was given it returns.
  using Done = std::move_only_function<void(Result<void>)>;
  using Answered = std::move_only_function<void(Result<std::string>)>;

  // These three take turns. Each is done when the new processes serve and the old have been told
  // to leave. A failure changes nothing, and its message ends with the failed loop's last words.
  virtual void reload(Done done) = 0;
  virtual void scale(int loops, Done done) = 0;
  // Starts a replacement, and then drains the loop's present process.
  virtual void restart(int loop, Done done) = 0;

  // The oldest first. A loop has several while it is replaced, and none while it backs off.
  virtual std::vector<ProcessStatus> processes() const = 0;
  // See Membership::on_question(). It fails if the process ends first, and has no time limit.
  virtual void ask(int pid, std::string_view question, Answered answered) = 0;

 protected:
  ~Controls() = default;
};

// Where one process's standard output and error go. It is destroyed once the process has ended.
class LoopOutput {
 public:
  virtual ~LoopOutput() = default;

  // What become the process's descriptors 1 and 2. They are not needed after on_started().
  virtual std::array<int, 2> descriptors() const { return {STDOUT_FILENO, STDERR_FILENO}; }
  virtual void on_started(int /*pid*/) {}
  // The process has ended. Returns the last that it wrote to standard error, if that is known.
  virtual std::string finish() { return {}; }
};

// Runs beside the supervisor, on its loop: the metrics, for example.
class Companion {
 public:
  virtual ~Companion() = default;

  virtual Result<std::unique_ptr<LoopOutput>> open_output(int loop) = 0;
  virtual void on_stall(const Stall& stall) = 0;
  // See Membership::tell().
  virtual void on_news(int /*pid*/, std::string_view /*news*/) {}
  virtual void on_end(int pid) = 0;
};

// Called before the first loop starts. The result is destroyed after the last has ended.
Result<std::unique_ptr<Companion>> make_companion(const Settings& settings, io::Loop& loop,
                                                  LoopTable& table, Controls& controls);

}  // namespace gyre::serve
