#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>

#include "serve/settings.h"

namespace gyre::serve {

// For so long requests must be late, with no other sign of overload, before any is refused. An
// overload is also remembered for so long, unless the loop comes to rest.
constexpr Millis kPatience = 1000;
// With slow handlers, a shorter queue makes requests late although the loop is keeping up.
constexpr int kLongQueue = 5;

// Decides whether requests that have waited too long are refused. A long wait alone does not show
// overload, since a burst or a few slow handlers cause one too. So they are refused if the loop is
// blocked, if the queue is growing, or if it has stayed too long for a whole second.
class Admission {
 public:
  explicit Admission(Millis limit) : limit_(limit) {}

  // To be called every few milliseconds. `arrivals` has the times at which the waiting requests
  // came, the oldest first. `started` counts all that the loop has begun, and `in_callback` is how
  // long its current callback has run. Returns how many of the oldest to refuse.
  size_t review(Millis time, std::span<const Millis> arrivals, uint64_t started,
                Millis in_callback);
  bool is_blocked(Millis in_callback) const { return in_callback >= 2 * limit_; }
  bool is_overloaded(Millis time) const { return time < overloaded_until_; }

 private:
  struct Sample {
    Millis time;
    uint64_t started;
  };

  const Millis limit_;
  std::deque<Sample> samples_;  // Back to half the limit ago.
  std::optional<Millis> late_since_;
  Millis last_busy_ = 0;
  Millis overloaded_until_ = 0;
  Millis excused_until_ = 0;  // A slow handler explains a growing queue.
};

}  // namespace gyre::serve
