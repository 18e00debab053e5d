#include "io/histogram.h"

#include <hdr/hdr_histogram.h>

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
  if (!hdr_record_corrected_value(counts_, value, interval)) exceeds_++;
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
