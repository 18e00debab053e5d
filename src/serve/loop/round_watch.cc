#include "serve/loop/round_watch.h"

#include <algorithm>
#include <utility>

#include "serve/loop/admission.h"

namespace gyre::serve {
namespace {

uint16_t narrow(Millis length) { return std::min<Millis>(length, UINT16_MAX); }

}  // namespace

Rounds RoundWatch::observe(Millis time, uint64_t round, bool is_waiting, Millis in_callback) {
  const uint64_t passed = round - std::exchange(number_, round);
  if (!is_waiting) last_busy_ = time;
  if (time - last_busy_ > limit_ / 2) overloaded_until_ = 0;
  if (is_waiting) {
    current_ = previous_ = {time};
    busy_rounds_ = long_rounds_ = 0;
  } else if (passed > 0) {
    follows_previous_ = passed == 1;
    end_round(time);
  }
  current_.length = time - current_.began;
  current_.longest_callback = std::max(current_.longest_callback, in_callback);

  // More work came during the previous round than fitted in it. A burst can be split over two
  // rounds, so this must be at least the third.
  const bool is_growing =
      busy_rounds_ >= 2 && previous_.length >= limit_ / 2 &&
      current_.length > previous_.length + previous_.length / 8 &&
      std::max(previous_.longest_callback, current_.longest_callback) < limit_ / 2;
  const bool has_lasted = long_rounds_ >= 3 && long_until_ - long_since_ >= kPatience &&
                          previous_.length >= kLongQueue * previous_.longest_callback;
  if (previous_.length + current_.length >= limit_ &&
      (is_growing || has_lasted || time < overloaded_until_))
    overloaded_until_ = time + kPatience;
  return {static_cast<uint16_t>(round), narrow(current_.length),
          narrow(follows_previous_ ? previous_.length : 0), time < overloaded_until_};
}

void RoundWatch::end_round(Millis time) {
  previous_ = std::exchange(current_, {time});
  if (previous_.length > 0) busy_rounds_ = std::min(busy_rounds_ + 1, 2);
  previous_.length = time - previous_.began;
  if (previous_.length >= limit_) {
    if (long_rounds_++ == 0) long_since_ = time;
    long_until_ = time;
  } else if (time - long_until_ > limit_) {
    long_rounds_ = 0;
  }
}

// The kernel reports sockets in about the order in which they became ready, and one connection's
// requests are read in order. So the nth of a round came about n gaps into the round before.
Millis WaitEstimator::next(Millis time, uint64_t round, Rounds seen) {
  constexpr Millis kLeastCounting = 250;
  if (std::exchange(round_, round) != round) {
    in_round_ = 0;
    if (time - counted_since_ >= kLeastCounting) {
      gap_ = static_cast<double>(time - std::exchange(counted_since_, time)) /
             std::max(std::exchange(counted_, 0), 1);
    }
  }
  counted_++;
  in_round_++;
  const auto unseen = static_cast<uint16_t>(round - seen.number);
  if (unseen > 1) return 0;
  const double before = unseen == 0 ? seen.previous_length : seen.length;
  // The order is only rough, so no request is taken to have come at the very end of that round.
  return (unseen == 0 ? seen.length : 0) +
         static_cast<Millis>(std::max(before - in_round_ * gap_, before / 2));
}

}  // namespace gyre::serve
