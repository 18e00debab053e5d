#include "serve/loop/admission.h"

#include <algorithm>

namespace gyre::serve {

size_t Admission::review(Millis time, std::span<const Millis> arrivals, uint64_t started) {
  samples_.push_back({time, started});
  while (samples_.size() > 2 && samples_[1].time <= time - limit_ / 2) samples_.pop_front();

  const size_t late = std::ranges::lower_bound(arrivals, time - limit_) - arrivals.begin();
  if (late == 0) {
    late_since_.reset();
    return 0;
  }
  if (!late_since_) late_since_ = time;

  const Sample& earlier = samples_.front();
  const uint64_t begun = started - earlier.started;
  if (begun == 0) return late;
  const size_t arrived = arrivals.end() - std::ranges::upper_bound(arrivals, earlier.time);
  // With a margin, or chance would make a queue that is shrinking look as if it grew.
  const bool growing = arrived > begun + begun / 2 + 1;
  if (!growing && time >= overloaded_until_ && time - *late_since_ < kPatience) return 0;
  overloaded_until_ = time + kPatience;
  return late;
}

}  // namespace gyre::serve
