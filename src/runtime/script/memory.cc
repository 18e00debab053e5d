#include "runtime/script/memory.h"

#include <v8-statistics.h>

namespace gyre::runtime {
namespace {

class Measurement final : public v8::MeasureMemoryDelegate {
 public:
  Measurement(Realm& realm, std::weak_ptr<Measured> done) : realm_(realm), done_(std::move(done)) {}

  bool ShouldMeasure(v8::Local<v8::Context>) override { return true; }

  void MeasurementComplete(Result result) override {
    size_t own = 0;
    std::vector<size_t> others;
    for (size_t i = 0; i < result.contexts.size(); i++) {
      if (result.contexts[i] == realm_.context()) {
        own = result.sizes_in_bytes[i];
      } else {
        others.push_back(result.sizes_in_bytes[i]);
      }
    }
    if (const auto done = done_.lock()) {
      realm_.enter(std::exchange(*done, {}), own, others, result.unattributed_size_in_bytes);
    }
  }

 private:
  Realm& realm_;
  std::weak_ptr<Measured> done_;
};

// The realm owns the callbacks, since V8 drops its delegates too late to release them.
struct Waiting {
  std::vector<std::shared_ptr<Measured>> callbacks;
};

}  // namespace

void measure_contexts(Realm& realm, bool eager, Measured done) {
  auto& callbacks = realm.state<Waiting>().callbacks;
  std::erase_if(callbacks, [](const auto& callback) { return !*callback; });
  callbacks.push_back(std::make_shared<Measured>(std::move(done)));
  realm.isolate()->MeasureMemory(
      std::make_unique<Measurement>(realm, callbacks.back()),
      eager ? v8::MeasureMemoryExecution::kEager : v8::MeasureMemoryExecution::kDefault);
}

}  // namespace gyre::runtime
