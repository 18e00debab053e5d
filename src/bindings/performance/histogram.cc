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
    engine::function<Histogram::create>("create"),
    engine::function<&Histogram::record>("record"),
    engine::function<add>("add"),
    engine::function<&Histogram::reset>("reset"),
    engine::function<exact<&Histogram::count>>("count"),
    engine::function<exact<&Histogram::exceeds>>("exceeds"),
    engine::function<exact<&Histogram::min>>("min"),
    engine::function<exact<&Histogram::max>>("max"),
    engine::function<&Histogram::mean>("mean"),
    engine::function<&Histogram::stddev>("stddev"),
    engine::function<&Histogram::standardized_moment>("standardizedMoment"),
    engine::function<percentile>("percentile"),
    engine::function<percentiles>("percentiles"),
    engine::function<watch_delay>("watchDelay"),
};
const engine::Binding kBinding("histogram", kExports);

}  // namespace
}  // namespace gyre::bindings
