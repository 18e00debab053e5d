#pragma once

#include <vector>

#include "base/result.h"
#include "serve/output/destination.h"
#include "serve/output/source.h"

namespace gyre::serve {

// Carries the output of several processes to one destination, a whole line at a time. Its thread
// keeps reading whatever the destination does, so the processes can write without queues of their
// own, and what they have written outlives them.
class Relay {
 public:
  struct Inlet {
    Fd writer;  // For the process. It is a terminal if the destination is one.
    std::shared_ptr<OutputSource> source;
  };

  // Whether lines that several processes write to `fd` could be seen to tear.
  static bool is_needed_for(int fd);
  // `fd` stays the caller's.
  static Result<std::unique_ptr<Relay>> start(int fd, const Settings& settings);
  // Delivers all that has been written so far: see ~Destination().
  ~Relay();

  Result<Inlet> open();
  // For the supervisor's reports. Each comes after all that the processes had written before it.
  int reports_fd() const { return reports_.writer.get(); }
  // Reads the last that a process has written, and sends it on.
  void flush(OutputSource& source);

 private:
  using Sources = std::vector<std::shared_ptr<OutputSource>>;

  Relay(Fd destination, Inlet reports, Fd wake, const Settings& settings);
  void run(const std::stop_token& stop);
  size_t read_ready(const Sources& sources);
  void send(const std::shared_ptr<OutputSource>& source);
  void wake();

  const int terminal_;  // The destination, which owns it, if it is a terminal. Otherwise -1.
  const bool has_one_loop_;
  Destination destination_;
  const Inlet reports_;
  const Fd wake_;
  Guarded<Sources> sources_;
  // The thread's own: the source whose line was left unfinished at the destination.
  std::shared_ptr<OutputSource> in_mid_line_;
  std::jthread thread_;
};

}  // namespace gyre::serve
