#include "engine/spare_memory.h"

#include <malloc.h>

#include <atomic>

#include "engine/platform.h"

namespace gyre::engine {
namespace {

std::atomic<bool> trim_is_scheduled = false;

class Trim final : public v8::Task {
  void Run() override {
    trim_is_scheduled = false;
    malloc_trim(0);
  }
};

// malloc itself shrinks a heap only from its end, so a process would stay at its highest peak.
void schedule_trim(v8::Isolate*, v8::GCType, v8::GCCallbackFlags) {
  constexpr double kDelaySeconds = 5;
  if (!trim_is_scheduled.exchange(true)) run_in_background(std::make_unique<Trim>(), kDelaySeconds);
}

}  // namespace

// Buffers are freed in batches, by collections. By default malloc then hands the pages back at
// once, and faulting them in again costs more than filling them.
void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
}

void manage_spare_memory(v8::Isolate* isolate) {
  isolate->AddGCEpilogueCallback(schedule_trim, v8::kGCTypeMarkSweepCompact);
}

}  // namespace gyre::engine
