#pragma once

// Shedding for requests that the sentinel cannot see waiting, such as those of HTTP/2. A *round* is
// the time from one of the loop's looks for events to the next. What arrives during one round is
// served in the next, so the lengths of the rounds tell both how long a request has waited, and
// whether the loop is keeping up.

#include <cstdint>

#include "serve/settings.h"

namespace gyre::serve {

// What the sentinel last saw. It fits in one atomic word.
struct alignas(uint64_t) Rounds {
  uint16_t number = 0;  // The low bits of the heartbeat's count.
  uint16_t length = 0;  // So far, in milliseconds.
  uint16_t previous_length = 0;
  bool is_overloaded = false;
};

// On the sentinel's thread. As in Admission, neither a burst nor a few slow handlers are overload.
class RoundWatch {
 public:
  explicit RoundWatch(Millis limit) : limit_(limit) {}

  // To be called every few milliseconds, with what the heartbeat shows.
  Rounds observe(Millis time, uint64_t round, bool is_waiting, Millis in_callback);

 private:
  struct Round {
    Millis began = 0;
    Millis length = 0;
    Millis longest_callback = 0;
  };

  void end_round(Millis time);

  const Millis limit_;
  uint64_t number_ = 0;
  Round current_;
  Round previous_;
  bool follows_previous_ = false;  // No round was too short to be seen between them.
  int busy_rounds_ = 0;            // That have ended since the loop last waited.
  int long_rounds_ = 0;            // In a row.
  Millis long_since_ = 0;
  Millis long_until_ = 0;
  Millis last_busy_ = 0;
  Millis overloaded_until_ = 0;
};

// On the loop's thread. It estimates how long each request has waited, with no system call.
class WaitEstimator {
 public:
  // For each request, in the order in which the loop reaches them.
  Millis next(Millis time, uint64_t round, Rounds seen);

 private:
  uint64_t round_ = 0;
  int in_round_ = 0;
  int counted_ = 0;
  Millis counted_since_ = 0;
  double gap_ = 0;  // Between arrivals.
};

}  // namespace gyre::serve
