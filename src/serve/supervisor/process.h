#pragma once

#include <csignal>

#include "io/process/child.h"
#include "serve/loop_table.h"
#include "serve/protocol.h"
#include "serve/readable.h"

namespace gyre::serve {

// How to run the application again: gyre's own command line and environment, as they were given.
struct Program {
  std::vector<std::string> arguments;
  std::vector<std::string> environment;
};

// One loop's process, as the supervisor sees it. It owns the process's record in the LoopTable.
class LoopProcess {
 public:
  class Listener {
   public:
    virtual void on_message(LoopProcess& process, const LoopMessage& message) = 0;
    virtual void on_end(LoopProcess& process, io::Ending ending) = 0;  // May destroy it.

   protected:
    ~Listener() = default;
  };

  static Result<std::unique_ptr<LoopProcess>> start(io::Poller& poller, const Program& program,
                                                    LoopTable& table, int loop, Listener& listener);
  ~LoopProcess() { record_.vacate(); }

  int loop() const { return record_.loop; }
  int pid() const { return record_.pid; }
  Phase phase() const { return record_.phase(); }
  bool listens() const { return phase() == Phase::kServing && ports != 0; }
  // "loop 0 (pid 123)"
  std::string name() const;

  void grant(PortGrant answer, std::span<const int> descriptors);
  // Tells it to leave, and sets the time at which it is killed.
  void dismiss(Phase how, Millis deadline);
  std::optional<Millis> deadline() const { return deadline_; }
  void kill(int signal = SIGKILL);

  const Millis started = now();
  int generation = 0;
  uint64_t ports = 0;  // A bit for each port that it has been granted.

 private:
  LoopProcess(io::Poller& poller, ProcessRecord& record, Fd control, Listener& listener);
  bool read_message();

  ProcessRecord& record_;
  Fd control_;
  Listener& listener_;
  WhenReadable messages_;
  std::optional<io::ChildWatch> child_;
  std::optional<Millis> deadline_;
};

}  // namespace gyre::serve
