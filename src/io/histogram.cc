#include "io/histogram.h"

#include <hdr/hdr_histogram.h>

#include <algorithm>
#include <cmath>

#include "io/error.h"

namespace gyre::io {

Result<std::shared_ptr<Histogram>> Histogram::create(int64_t lowest, int64_t highest, int figures) {
  hdr_histogram* counts = nullptr;
  if (const int error = hdr_init(lowest, highest, figures, &counts))
    return system_error(error, "hdr_init");
  return std::make_shared<Histogram>(counts);
}

Histogram::~Histogram() { hdr_close(counts_); }

void Histogram::record(int64_t value, int64_t interval) {
  if (!hdr_record_value(counts_, value)) {
    exceeds_++;
    return;
  }
  // A bucket at a time: hdr_record_corrected_value() takes a step for every missed sample.
  for (int64_t missed = value - interval; interval > 0 && missed >= interval;) {
    const int64_t lowest = std::max(hdr_lowest_equivalent_value(counts_, missed), interval);
    const int64_t count = (missed - lowest) / interval + 1;
    hdr_record_values(counts_, missed, count);
    missed -= count * interval;
  }
}

void Histogram::add(const Histogram& other) {
  exceeds_ += other.exceeds_ + hdr_add(counts_, other.counts_);
}

void Histogram::reset() {
  hdr_reset(counts_);
  exceeds_ = 0;
}

int64_t Histogram::count() const { return counts_->total_count; }
int64_t Histogram::min() const { return hdr_min(counts_); }
int64_t Histogram::max() const { return hdr_max(counts_); }
double Histogram::mean() const { return count() > 0 ? hdr_mean(counts_) : NAN; }
double Histogram::stddev() const { return count() > 0 ? hdr_stddev(counts_) : NAN; }

double Histogram::standardized_moment(int order) const {
  const double center = mean();
  const double spread = stddev();
  if (!(spread > 0)) return NAN;
  double sum = 0;
  hdr_iter step;
  hdr_iter_recorded_init(&step, counts_);
  while (hdr_iter_next(&step)) {
    const double score = (static_cast<double>(step.median_equivalent_value) - center) / spread;
    sum += static_cast<double>(step.count) * std::pow(score, order);
  }
  return sum / static_cast<double>(count());
}

size_t Histogram::external_size() const { return hdr_get_memory_size(counts_); }

int64_t Histogram::percentile(double percent) const {
  return hdr_value_at_percentile(counts_, percent);
}

std::vector<std::pair<double, int64_t>> Histogram::percentiles() const {
  std::vector<std::pair<double, int64_t>> steps;
  hdr_iter step;
  hdr_iter_percentile_init(&step, counts_, 1);
  while (hdr_iter_next(&step))
    steps.emplace_back(step.specifics.percentiles.percentile, step.value);
  return steps;
}

DelayMonitor::DelayMonitor(Loop& loop, std::shared_ptr<Histogram> histogram, uint64_t period_ms)
    : histogram_(std::move(histogram)), timer_(loop, [this] { sample(); }) {
  timer_.start(period_ms, period_ms);
}

void DelayMonitor::sample() {
  const uint64_t now = uv_hrtime();
  histogram_->record(static_cast<int64_t>(now - std::exchange(previous_ns_, now)), 0);
}

}  // namespace gyre::io
