#include "serve/limit/latency_trend.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gyre::serve {
namespace {

constexpr double kSmallestBlock = 8;
// A trend raises the latency's logarithm by at least this much in each block.
constexpr double kLeastGrowth = 0.08;

// Within a block, a slope is clear at so many standard errors, in so many blocks in a row.
constexpr double kClearSlope = 3.5;
constexpr int kSlopedBlocks = 2;
// It has stopped if, by so many standard errors, the later half has less than this share of it.
constexpr double kClearStop = 3;
constexpr double kStoppedShare = 1.0 / 16;

// Likewise between blocks, which must be larger, and must not end requests much faster.
constexpr double kClearStep = 2;
constexpr int kSlowerBlocks = 3;
constexpr double kSmallestComparedBlock = 32;
constexpr double kMostRateGrowth = 1.25;

}  // namespace

void LatencyTrend::Block::merge(const Block& later) {
  if (count == 0) first = later.first;
  last = later.last;
  least_y = count == 0 ? later.least_y : std::min(least_y, later.least_y);
  const double dx = later.x - x;
  const double dy = later.y - y;
  const double share = later.count / (count + later.count);
  xx += later.xx + dx * dx * count * share;
  xy += later.xy + dx * dy * count * share;
  yy += later.yy + dy * dy * count * share;
  x += dx * share;
  y += dy * share;
  count += later.count;
}

// Evenly spread values span the root of 12 standard deviations.
double LatencyTrend::Block::growth() const { return xy * std::sqrt(12 / (xx * count)); }

double LatencyTrend::Block::growth_error() const {
  return std::sqrt(12 * std::max(yy - xy * xy / xx, 0.0) / (count * (count - 2)));
}

bool LatencyTrend::Block::is_slower_than(const Block& earlier) const {
  const double error = std::sqrt(yy + earlier.yy) / count;
  return y - earlier.y > std::max(kLeastGrowth, kClearStep * error) && least_y > earlier.least_y;
}

void LatencyTrend::Run::extend(const Block& block, double from_y) {
  if (blocks++ > 0) return;
  from = std::exp(from_y);
  began = block.first;
}

LatencyTrend::Rise LatencyTrend::Run::rise(const Block& block, double to_y) const {
  return {.from = from,
          .to = std::exp(to_y),
          .rate = blocks * block.count / static_cast<double>(block.last - began + 1),
          .until = block.last + (block.last - block.first)};
}

// Among requests that end together, those that began later were quicker, unless a queue grows. So
// a slope within a block is strong evidence, and it comes soon.
std::optional<LatencyTrend::Rise> LatencyTrend::Level::look_within(const Block& whole,
                                                                   const Block& later_half) {
  const double growth = whole.growth();
  const bool has_stopped =
      later_half.count >= kSmallestBlock &&
      later_half.growth() + kClearStop * later_half.growth_error() < kStoppedShare * growth;
  if (growth < std::max(kLeastGrowth, kClearSlope * whole.growth_error()) || has_stopped) {
    within = {};
    return std::nullopt;
  }
  within.extend(whole, whole.y - growth / 2);
  return within.blocks >= kSlopedBlocks ? std::optional(within.rise(whole, whole.y + growth / 2))
                                        : std::nullopt;
}

// That misses a queue that some requests pass once and others many times. Then each block is slower
// than the last. So it is when slow requests first begin to end, but then more of them end.
std::optional<LatencyTrend::Rise> LatencyTrend::Level::look_between(const Block& whole) {
  const Block earlier = std::exchange(previous, whole);
  least_rate = between.blocks == 0 ? earlier.rate() : std::min(least_rate, earlier.rate());
  if (earlier.count < kSmallestComparedBlock || !whole.is_slower_than(earlier) ||
      whole.rate() > kMostRateGrowth * least_rate) {
    between = {};
    return std::nullopt;
  }
  between.extend(whole, earlier.y);
  return between.blocks >= kSlowerBlocks ? std::optional(between.rise(whole, whole.y))
                                         : std::nullopt;
}

std::optional<LatencyTrend::Rise> LatencyTrend::add(Millis time, uint64_t order, Millis latency) {
  const double y = std::log(static_cast<double>(latency));
  Block block{.count = 1,
              .x = static_cast<double>(order),
              .y = y,
              .least_y = y,
              .first = time,
              .last = time};
  std::optional<Rise> greatest;
  double size = kSmallestBlock;
  for (Level& level : levels_) {
    level.filling.merge(block);
    if (level.filling.count < size) break;
    const Block part = std::exchange(block, std::exchange(level.filling, {}));
    size *= 2;
    for (const auto& rise : {level.look_within(block, part), level.look_between(block)}) {
      if (rise && (!greatest || rise->to - rise->from > greatest->to - greatest->from))
        greatest = rise;
    }
  }
  return greatest;
}

}  // namespace gyre::serve
