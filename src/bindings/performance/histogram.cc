#include "io/histogram.h"

#include "runtime/realm.h"

namespace gyre::bindings {
namespace {

using io::Histogram;
using BigInt = v8::Local<v8::BigInt>;

template <int64_t (Histogram::*kFigure)() const>
BigInt exact(v8::Isolate* isolate, Histogram& histogram) {
  return v8::BigInt::New(isolate, (histogram.*kFigure)());
}

BigInt percentile(v8::Isolate* isolate, Histogram& histogram, double percent) {
  return v8::BigInt::New(isolate, histogram.percentile(percent));
}

std::vector<std::pair<double, BigInt>> percentiles(v8::Isolate* isolate, Histogram& histogram) {
  std::vector<std::pair<double, BigInt>> steps;
  for (const auto& [percent, value] : histogram.percentiles())
    steps.emplace_back(percent, v8::BigInt::New(isolate, value));
  return steps;
}

void add(Histogram& histogram, Histogram& other) { histogram.add(other); }

class DelayWatch final : public runtime::Resource, io::DelayMonitor {
 public:
  using DelayMonitor::DelayMonitor;
};

std::unique_ptr<DelayWatch> watch_delay(runtime::Realm& realm, std::shared_ptr<Histogram> histogram,
                                        uint64_t period_ms) {
  return std::make_unique<DelayWatch>(realm.loop(), std::move(histogram), period_ms);
}

constexpr engine::Export kExports[] = {
    engine::type<std::shared_ptr<Histogram>>("Counts"),
    engine::function<Histogram::create>("create(lowest, highest, figures)"),
    // With an `interval` above 0, also records the samples that a stall of `value` kept from being
    // taken.
    engine::function<&Histogram::record>("record(counts, value, interval)"),
    engine::function<add>("add(counts, other)"),
    engine::function<&Histogram::reset>("reset(counts)"),
    engine::function<exact<&Histogram::count>>("count(counts)"),
    engine::function<exact<&Histogram::exceeds>>("exceeds(counts)"),
    engine::function<exact<&Histogram::min>>("min(counts)"),
    engine::function<exact<&Histogram::max>>("max(counts)"),
    engine::function<&Histogram::mean>("mean(counts)"),
    engine::function<&Histogram::stddev>("stddev(counts)"),
    // NaN unless the values differ.
    engine::function<&Histogram::standardized_moment>("standardizedMoment(counts, order)"),
    engine::function<percentile>("percentile(counts, percent)"),
    engine::function<percentiles>("percentiles(counts) -> [percent, value]"),
    // Records the nanoseconds between the runs of a timer, which does not keep the process running.
    engine::function<watch_delay>("watchDelay(counts, periodMs)"),
};
const engine::Binding kBinding("histogram", kExports);

}  // namespace
}  // namespace gyre::bindings
