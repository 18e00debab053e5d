#pragma once

#include <csignal>

#include "io/process/child.h"
#include "serve/board.h"
#include "serve/protocol.h"
#include "serve/readable.h"

namespace gyre::serve {

// How to run the application again: gyre's own command line and environment, as they were given.
struct Program {
  std::vector<std::string> arguments;
  std::vector<std::string> environment;
};

// The supervisor's hold on one loop's process, and on its seat.
class LoopProcess {
 public:
  class Listener {
   public:
    virtual void on_message(LoopProcess& process, const Message& message) = 0;
    virtual void on_end(LoopProcess& process, io::Ending ending) = 0;  // May destroy it.

   protected:
    ~Listener() = default;
  };

  static Result<std::unique_ptr<LoopProcess>> start(io::Poller& poller, const Program& program,
                                                    Board& board, int slot, Listener& listener);
  ~LoopProcess() { seat_.phase = Phase::kVacant; }

  int slot() const { return seat_.slot; }
  int pid() const { return seat_.pid; }
  Phase phase() const { return seat_.phase; }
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
  uint64_t ports = 0;  // A bit for each that it holds.

 private:
  LoopProcess(io::Poller& poller, Seat& seat, Fd control, Listener& listener);
  bool read_message();

  Seat& seat_;
  Fd control_;
  Listener& listener_;
  WhenReadable messages_;
  std::optional<io::ChildWatch> child_;
  std::optional<Millis> deadline_;
};

}  // namespace gyre::serve
