#include "connection/heap_reporter.h"

#include <malloc.h>
#include <v8-statistics.h>

#include <bit>

#include "engine/platform.h"
#include "runtime/memory_share.h"

namespace gyre::connection {
namespace {

using Reply = serve::Membership::Reply;

v8::HeapStatistics statistics_of(v8::Isolate* isolate) {
  v8::HeapStatistics heap;
  isolate->GetHeapStatistics(&heap);
  return heap;
}

// A leak fills the old generation, but V8 gives only the sum of its limit and the young one's.
size_t old_generation_limit(runtime::Realm& realm) {
  const auto& options = realm.launch().options;
  const auto given = [&](std::string_view flag) -> size_t {
    const auto found = options.find(flag);
    if (found == options.end()) return 0;
    return std::strtoull(found->second.back().c_str(), nullptr, 10) << 20;
  };
  const size_t old = given("--max-old-space-size");
  if (old > 0 && !options.contains("--max-old-space-size-percentage")) return old;

  const size_t both = statistics_of(realm.isolate()).heap_size_limit();
  v8::ResourceConstraints limits = runtime::default_heap_limits();
  if (given("--max-heap-size") > 0) limits.ConfigureDefaultsFromHeapSize(0, both);
  const size_t semi_space = given("--max-semi-space-size");
  const size_t young =
      semi_space > 0 ? 3 * std::bit_ceil(semi_space) : limits.max_young_generation_size_in_bytes();
  return both - std::min(young, both);
}

// Asking for a measurement is the only way to start a collection that neither stops the thread nor
// discards optimised code.
class NoMeasurement final : public v8::MeasureMemoryDelegate {
  bool ShouldMeasure(v8::Local<v8::Context>) override { return false; }
  void MeasurementComplete(Result) override {}
};

class TrimAndReply final : public v8::Task {
 public:
  explicit TrimAndReply(std::vector<Reply> replies) : replies_(std::move(replies)) {}

 private:
  void Run() override {
    malloc_trim(0);
    for (Reply& reply : replies_) reply({});
  }

  std::vector<Reply> replies_;
};

}  // namespace

HeapReporter::HeapReporter(runtime::Realm& realm, serve::ProcessRecord& process)
    : isolate_(realm.isolate()), process_(process) {
  // Whoever asks for that snapshot wants the heap to fill.
  if (!realm.launch().options.contains("--heapsnapshot-near-heap-limit")) {
    process_.heap_limit_bytes = old_generation_limit(realm);
  }
  isolate_->AddGCPrologueCallback(
      [](v8::Isolate*, v8::GCType, v8::GCCallbackFlags, void* self) {
        static_cast<HeapReporter*>(self)->is_collecting_ = true;
      },
      this, v8::kGCTypeIncrementalMarking);
  isolate_->AddGCEpilogueCallback(
      [](v8::Isolate*, v8::GCType type, v8::GCCallbackFlags, void* self) {
        static_cast<HeapReporter*>(self)->after_collection(type == v8::kGCTypeMarkSweepCompact);
      },
      this, static_cast<v8::GCType>(v8::kGCTypeScavenge | v8::kGCTypeMarkSweepCompact));
}

void HeapReporter::collect() {
  // V8 would finish the collection that is under way in one long pause.
  if (std::exchange(is_collecting_, true)) return;
  const v8::HandleScope scope(isolate_);
  isolate_->MeasureMemory(std::make_unique<NoMeasurement>(), v8::MeasureMemoryExecution::kEager);
}

void HeapReporter::shrink(Reply reply) {
  waiting_.push_back(std::move(reply));
  if (std::exchange(is_collecting_, true)) return;
  isolate_->MemoryPressureNotification(v8::MemoryPressureLevel::kModerate);
}

void HeapReporter::after_collection(bool was_full) {
  const size_t used = statistics_of(isolate_).used_heap_size();
  process_.heap_bytes = used;
  if (!was_full) return;
  process_.live_heap_bytes = used;
  is_collecting_ = false;
  if (waiting_.empty()) return;
  // V8 frees the pages on its own threads, after the collection.
  constexpr double kSweepingSeconds = 0.1;
  engine::run_in_background(std::make_unique<TrimAndReply>(std::exchange(waiting_, {})),
                            kSweepingSeconds);
}

}  // namespace gyre::connection
