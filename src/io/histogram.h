#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "base/result.h"
#include "io/timer.h"

struct hdr_histogram;

namespace gyre::io {

// Counts positive integers, to a fixed number of significant figures, in fixed memory.
class Histogram {
 public:
  static Result<std::shared_ptr<Histogram>> create(int64_t lowest, int64_t highest, int figures);
  explicit Histogram(hdr_histogram* counts) : counts_(counts) {}
  Histogram(const Histogram&) = delete;
  ~Histogram();

  // With an `interval`, also records the samples that a stall of `value` kept from being taken.
  void record(int64_t value, int64_t interval);
  void add(const Histogram& other);
  void reset();

  int64_t count() const;
  // How many values were too large to record.
  int64_t exceeds() const { return exceeds_; }
  int64_t min() const;
  int64_t max() const;
  double mean() const;
  double stddev() const;
  // NaN unless the values differ.
  double standardized_moment(int order) const;
  int64_t percentile(double percent) const;
  // Each step halves the distance to 100%.
  std::vector<std::pair<double, int64_t>> percentiles() const;
  size_t external_size() const;

 private:
  hdr_histogram* counts_;
  int64_t exceeds_ = 0;
};

// Records the nanoseconds between the runs of a repeating timer: its period, plus however long the
// loop was busy. The first sample counts from construction, so no block is missed.
class DelayMonitor {
 public:
  DelayMonitor(Loop& loop, std::shared_ptr<Histogram> histogram, uint64_t period_ms);

 private:
  void sample();

  std::shared_ptr<Histogram> histogram_;
  uint64_t previous_ns_ = uv_hrtime();
  Timer timer_;
};

}  // namespace gyre::io
