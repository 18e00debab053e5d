#include "serve/supervisor/growth.h"

#include <algorithm>

namespace gyre::serve {
namespace {

constexpr double kRise = 0.02;
constexpr double kFall = 0.1;
// Measurements that are closer than this may be of one burst.
constexpr Millis kShortestRise = 400;

}  // namespace

void Growth::add(Millis time, double size, double limit) {
  latest_ = {time, size};
  if (heights_.empty() || size < heights_.back().size - kFall * limit) {
    heights_ = {latest_};
    has_just_risen_ = false;
  } else if (time - heights_.back().time >= kShortestRise) {
    has_just_risen_ = size >= heights_.back().size + kRise * limit;
    if (has_just_risen_) heights_.push_back(latest_);
    if (heights_.size() > kRises + 1) heights_.pop_front();
  }
}

double Growth::slope(Point from, Point to) {
  return (to.size - from.size) / static_cast<double>(to.time - from.time);
}

// The slowest of the rises, of which the last is taken to go on until `end`.
double Growth::rate_until(Point end) const {
  if (!is_lasting()) return 0;
  double slowest = slope(heights_[kRises - 1], end);
  for (size_t i = 0; i < kRises; i++) {
    slowest = std::min(slowest, slope(heights_[i], heights_[i + 1]));
  }
  return std::max(slowest, 0.0);
}

bool Growth::is_in_doubt() const {
  if (!has_just_risen_) return false;
  return !is_lasting() || slope(heights_[kRises - 1], heights_[kRises]) > 2 * rate_until(latest_);
}

double Growth::estimate(Millis time, double most) const {
  const double added = rate_until(latest_) * static_cast<double>(time - latest_.time);
  return std::max(latest_.size, std::min(latest_.size + added, most));
}

double Growth::rate(Millis time, double most) const {
  return rate_until({time, estimate(time, most)});
}

}  // namespace gyre::serve
