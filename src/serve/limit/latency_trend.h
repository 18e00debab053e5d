#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "serve/settings.h"

namespace gyre::serve {

// Looks for the mark of a growing queue: each request takes longer than those that began before it.
//
// Requests that are merely slow have no such trend, however many there are and however much they
// vary. A dependency that becomes slower has one only at that moment. So this looks at requests in
// blocks, and wants the trend in several blocks in a row. The blocks come in sizes that double,
// because a slight or noisy trend shows only in a large one.
class LatencyTrend {
 public:
  struct Rise {
    double from = 0;  // Latencies, in milliseconds.
    double to = 0;
    double rate = 0;   // Requests that ended in a millisecond.
    Millis until = 0;  // When this is no longer news.
  };

  // A request has ended. `order` grows with each that begins. Returns the greatest rise that this
  // request confirms.
  std::optional<Rise> add(Millis time, uint64_t order, Millis latency);

 private:
  // The sums for a least-squares fit of the latency's logarithm (y) to the order (x). With the
  // logarithm, a few very slow requests do not hide the rest.
  struct Block {
    void merge(const Block& later);
    // How much y grows from the block's start to its end, and the standard error of that.
    double growth() const;
    double growth_error() const;
    bool is_slower_than(const Block& earlier) const;
    double rate() const { return count / static_cast<double>(last - first + 1); }

    double count = 0;
    double x = 0, y = 0;            // Means.
    double xx = 0, xy = 0, yy = 0;  // Sums of products of the distances from them.
    double least_y = 0;
    Millis first = 0, last = 0;  // When its requests ended.
  };

  // Blocks in a row that show a trend.
  struct Run {
    void extend(const Block& block, double from_y);
    Rise rise(const Block& block, double to_y) const;

    int blocks = 0;
    double from = 0;
    Millis began = 0;
  };

  struct Level {
    std::optional<Rise> look_within(const Block& whole, const Block& later_half);
    std::optional<Rise> look_between(const Block& whole);

    Block filling;
    Block previous;
    Run within;
    Run between;
    double least_rate = 0;  // In `between`, and the block before it.
  };

  std::array<Level, 12> levels_;
};

}  // namespace gyre::serve
