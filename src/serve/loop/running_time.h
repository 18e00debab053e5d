#pragma once

#include <ctime>

#include "base/fd.h"
#include "serve/settings.h"

namespace gyre::serve {

// How long a thread has been in one callback, counting only time in which it could run. It leaves
// out a freeze of the whole process (SIGSTOP, `docker pause`, a spent CPU quota), and waits for a
// free core. Time in a blocking call counts.
class RunningTime {
 public:
  // On the thread to be measured. Another thread then calls the rest, at every tick.
  RunningTime();

  void reset() { callback_ = {}; }
  void add(Millis elapsed);
  Millis total() const { return callback_.total; }

 private:
  // The kernel's totals for the thread.
  struct Usage {
    Millis on_core = 0;
    Millis queued = 0;
  };

  Usage read_usage() const;

  clockid_t clock_{};
  Fd statistics_;
  struct {
    std::optional<Usage> first;
    Millis unfrozen = 0;
    Millis total = 0;
  } callback_;
};

}  // namespace gyre::serve
