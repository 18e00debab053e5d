#include "serve/loop/round_watch.h"

#include <algorithm>
#include <utility>

#include "serve/loop/admission.h"

namespace gyre::serve {
namespace {

// A burst can be split over so many rounds, so only a later one can show that work keeps coming.
constexpr int kRoundsOfBurst = 2;
// A round has grown when it is so many times as long as the last.
constexpr double kGrown = 1.125;
// Slow handlers make fewer long rounds than this in a row.
constexpr int kLastingRounds = 3;
// A request came at some moment in the previous round, and is taken to have waited for this share
// of it. It is more than half, since the answer must be in time for those that came early too.
constexpr double kWaitedShare = 0.75;

uint16_t narrow(Millis length) { return std::min<Millis>(length, UINT16_MAX); }

}  // namespace

Rounds RoundWatch::observe(Millis time, uint64_t round, bool is_waiting, Millis in_callback,
                           bool is_outgrown) {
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

  // More work came during the previous round than fitted in it.
  const bool is_longer = is_outgrown || static_cast<double>(current_.length) >
                                            kGrown * static_cast<double>(previous_.length);
  const bool is_growing =
      busy_rounds_ >= kRoundsOfBurst && previous_.length >= limit_ / 2 && is_longer &&
      std::max(previous_.longest_callback, current_.longest_callback) < limit_ / 2;
  const bool has_lasted = long_rounds_ >= kLastingRounds &&
                          long_until_ - long_since_ >= kPatience &&
                          previous_.length >= kLongQueue * previous_.longest_callback;
  // Under a great overload, one round can last for many seconds.
  const bool is_endless = current_.length >= limit_ + kPatience &&
                          current_.length >= kLongQueue * current_.longest_callback;
  if (previous_.length + current_.length >= limit_ &&
      (is_growing || has_lasted || is_endless || time < overloaded_until_))
    overloaded_until_ = time + kPatience;
  return {static_cast<uint16_t>(round), narrow(current_.length),
          narrow(follows_previous_ ? previous_.length : 0), time < overloaded_until_};
}

void RoundWatch::end_round(Millis time) {
  previous_ = std::exchange(current_, {time});
  if (previous_.length > 0) busy_rounds_ = std::min(busy_rounds_ + 1, kRoundsOfBurst);
  previous_.length = time - previous_.began;
  if (previous_.length >= limit_) {
    if (long_rounds_++ == 0) long_since_ = time;
    long_until_ = time;
  } else if (time - long_until_ > limit_) {
    long_rounds_ = 0;
  }
}

Millis Rounds::estimate_wait(uint64_t round) const {
  const auto unseen = static_cast<uint16_t>(round - number);
  if (unseen > 1) return 0;
  if (unseen == 1) return static_cast<Millis>(kWaitedShare * length);
  return length + static_cast<Millis>(kWaitedShare * previous_length);
}

bool BatchWatch::outgrows(uint64_t round, size_t requests) {
  if (const uint64_t passed = round - std::exchange(round_, round); passed > 0) {
    previous_largest_ = passed == 1 ? largest_ : 0;
    largest_ = 0;
  }
  largest_ = std::max(largest_, requests);
  return previous_largest_ > 0 && requests > previous_largest_ + 1;
}

}  // namespace gyre::serve
