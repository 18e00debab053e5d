#pragma once

#include <deque>

#include "serve/settings.h"

namespace gyre::serve {

// Tells from measurements of some memory whether it keeps growing, and how fast. It takes three
// rises in a row, each to a new height, so neither one large allocation nor noise is growth.
// Sizes are in bytes, and rates in bytes a millisecond.
class Growth {
 public:
  // `limit` sets the scale: a rise is 2% of it, and a fall of 10% forgets the earlier rises.
  void add(Millis time, double size, double limit);

  bool is_lasting() const { return heights_.size() > kRises; }
  // Whether the latest measurement was a rise that the others do not yet bear out.
  bool is_in_doubt() const;
  double size() const { return latest_.size; }
  Millis measured_at() const { return latest_.time; }

  // For a later time, at which the size is known to be no more than `most`.
  double estimate(Millis time, double most) const;
  // 0 unless it is lasting. It falls away once the growth has stopped.
  double rate(Millis time, double most) const;

 private:
  static constexpr size_t kRises = 3;

  struct Point {
    Millis time = 0;
    double size = 0;
  };

  static double slope(Point from, Point to);
  double rate_until(Point end) const;

  std::deque<Point> heights_;  // The oldest first.
  Point latest_;
  bool has_just_risen_ = false;
};

}  // namespace gyre::serve
