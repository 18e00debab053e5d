#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>

#include "serve/settings.h"

namespace gyre::serve {

// Decides whether requests that have waited too long are refused. A long wait alone does not show
// overload, since a burst causes one too. So they are refused if the loop is starting nothing, if
// the queue is growing, or if it has stayed too long for a whole second.
class Admission {
 public:
  explicit Admission(Millis limit) : limit_(limit) {}

  // To be called every few milliseconds. `arrivals` has the times at which the waiting requests
  // came, the oldest first, and `started` counts all that the loop has begun. Returns how many of
  // the oldest to refuse.
  size_t review(Millis time, std::span<const Millis> arrivals, uint64_t started);

 private:
  static constexpr Millis kPatience = 1000;

  struct Sample {
    Millis time;
    uint64_t started;
  };

  const Millis limit_;
  std::deque<Sample> samples_;  // Back to half the limit ago.
  std::optional<Millis> late_since_;
  Millis overloaded_until_ = 0;
};

}  // namespace gyre::serve
