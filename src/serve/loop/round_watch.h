#pragma once

// Shedding for requests that the sentinel cannot see waiting, such as those of HTTP/2. A *round* is
// the time from one of the loop's looks for events to the next. What arrives during one round is
// served in the next, so the lengths of the rounds tell both how long a request has waited, and
// whether the loop is keeping up.

#include <cstddef>
#include <cstdint>

#include "serve/settings.h"

namespace gyre::serve {

// What the sentinel last saw. It fits in one atomic word.
struct alignas(uint64_t) Rounds {
  // How long a request that the loop reaches in `round` has waited.
  Millis estimate_wait(uint64_t round) const;

  uint16_t number = 0;  // The low bits of the heartbeat's count.
  uint16_t length = 0;  // So far, in milliseconds.
  uint16_t previous_length = 0;
  bool is_overloaded = false;
};

// On the sentinel's thread. As in Admission, neither a burst nor a few slow handlers are overload.
class RoundWatch {
 public:
  explicit RoundWatch(Millis limit) : limit_(limit) {}

  // To be called every few milliseconds, with what the heartbeat shows. `is_outgrown` says
  // that a batch has outgrown those of the previous round.
  Rounds observe(Millis time, uint64_t round, bool is_waiting, Millis in_callback,
                 bool is_outgrown);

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

// On the loop's thread. A *batch* is the requests that are read from one connection at once. With
// few connections a round has few batches, and a large one shows at the round's start that it will
// be longer than the last. By the time that its length shows it, its requests are late.
class BatchWatch {
 public:
  // For each batch. Whether it is clearly larger than all those of the previous round.
  bool outgrows(uint64_t round, size_t requests);

 private:
  uint64_t round_ = 0;
  size_t largest_ = 0;
  size_t previous_largest_ = 0;
};

}  // namespace gyre::serve
