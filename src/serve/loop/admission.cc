#include "serve/loop/admission.h"

#include <algorithm>

namespace gyre::serve {

size_t Admission::review(Millis time, std::span<const Millis> arrivals, uint64_t started,
                         Millis in_callback) {
  if (!arrivals.empty() || in_callback > 0) last_busy_ = time;
  if (time - last_busy_ > limit_ / 2) overloaded_until_ = 0;
  samples_.push_back({time, started});
  while (samples_.size() > 2 && samples_[1].time <= time - limit_ / 2) samples_.pop_front();
  if (in_callback >= limit_ / 2) excused_until_ = time + 2 * limit_;

  const size_t late = std::ranges::lower_bound(arrivals, time - limit_) - arrivals.begin();
  if (late == 0) {
    late_since_.reset();
    return 0;
  }
  if (is_blocked(in_callback)) return late;
  if (!late_since_) late_since_ = time;

  const Sample& earlier = samples_.front();
  const uint64_t begun = started - earlier.started;
  const size_t arrived = arrivals.end() - std::ranges::upper_bound(arrivals, earlier.time);
  // With a margin, or chance would make a queue that is shrinking look as if it grew.
  const bool growing = time >= excused_until_ && arrived > begun + begun / 2 + 1;
  const bool has_lasted = time - *late_since_ >= kPatience && arrivals.size() >= kLongQueue;
  if (!growing && !has_lasted && !is_overloaded(time)) return 0;
  overloaded_until_ = time + kPatience;
  return late;
}

}  // namespace gyre::serve
