// The performance timeline's clock, and the figures of the loop and the collector on that clock.

#include <array>
#include <chrono>

#include "runtime/milestones.h"
#include "runtime/realm.h"

namespace gyre::bindings {
namespace {

using runtime::Realm;

// Every thread's timeline begins when the executable was loaded.
const uint64_t kOriginNs = uv_hrtime();
const auto kOriginDate = std::chrono::system_clock::now();

double to_ms(uint64_t ns) { return static_cast<double>(ns) / 1e6; }
double on_timeline(uint64_t ns) { return ns == 0 ? -1 : to_ms(ns - kOriginNs); }

double now() { return on_timeline(uv_hrtime()); }

// A script takes the time from shared memory, since V8's API is slow to make a double or a BigInt.
struct Reading {
  double timeline_ms;
  uint64_t monotonic_ns;
};
constinit thread_local Reading reading{};

v8::Local<v8::ArrayBuffer> share_reading(v8::Isolate* isolate) {
  return v8::ArrayBuffer::New(
      isolate, v8::ArrayBuffer::NewBackingStore(&reading, sizeof reading,
                                                v8::BackingStore::EmptyDeleter, nullptr));
}

void read_clock() {
  const uint64_t ns = uv_hrtime();
  reading = {on_timeline(ns), ns};
}

double time_origin() {
  return std::chrono::duration<double, std::milli>(kOriginDate.time_since_epoch()).count();
}

enum class Milestone {
  kRealmCreated,
  kIsolateReady,
  kContextReady,
  kProgramStart,
  kLoopStart,
  kLoopExit,
  kLast = kLoopExit
};

double milestone(Realm& realm, Milestone which) {
  const runtime::Milestones& at = realm.state<runtime::Milestones>();
  const std::array times{realm.created_ns(), at.isolate_ready, at.context_ready,
                         at.program_start,   at.loop_start,    at.loop_exit};
  return on_timeline(times[std::to_underlying(which)]);
}

double idle_time(Realm& realm) { return to_ms(realm.loop().statistics().idle_ns); }

std::pair<uint64_t, uint64_t> loop_counts(Realm& realm) {
  return {realm.loop().statistics().turns, realm.loop().statistics().events};
}

using GcListener = runtime::CallbackOf<double, double, int, int>;

class GcWatch final : public runtime::Resource {
 public:
  GcWatch(Realm& realm, GcListener listener) : realm_(realm), listener_(std::move(listener)) {
    realm_.isolate()->AddGCPrologueCallback(on_start, this);
    realm_.isolate()->AddGCEpilogueCallback(on_end, this);
  }
  ~GcWatch() override {
    realm_.isolate()->RemoveGCPrologueCallback(on_start, this);
    realm_.isolate()->RemoveGCEpilogueCallback(on_end, this);
  }

 private:
  static void on_start(v8::Isolate*, v8::GCType, v8::GCCallbackFlags, void* data) {
    static_cast<GcWatch*>(data)->started_ = now();
  }

  // No JavaScript may run inside a collection, and the watch may be closed before the task runs.
  static void on_end(v8::Isolate*, v8::GCType kind, v8::GCCallbackFlags flags, void* data) {
    const GcWatch& watch = *static_cast<GcWatch*>(data);
    watch.realm_.loop().mailbox()->post(
        [&realm = watch.realm_, id = watch.id(), start = watch.started_, end = now(), kind, flags] {
          if (const auto* open = dynamic_cast<GcWatch*>(realm.resources().find(id)))
            realm.enter(open->listener_, start, end - start, kind, flags);
        });
  }

  Realm& realm_;
  GcListener listener_;
  double started_ = 0;
};

std::unique_ptr<GcWatch> watch_gc(Realm& realm, GcListener listener) {
  return std::make_unique<GcWatch>(realm, std::move(listener));
}

constexpr engine::Export kExports[] = {
    engine::enumeration<Milestone>("Milestone"),
    // Where readClock() leaves the monotonic clock: a double of milliseconds since timeOrigin(),
    // which is the scale of the other times here, and then 64 bits of nanoseconds.
    engine::function<share_reading>("shareReading()"),
    engine::function<read_clock>("readClock()"),
    // When the process began, in milliseconds since 1970.
    engine::function<time_origin>("timeOrigin()"),
    // -1 if it has not been reached.
    engine::function<milestone>("milestone(which)"),
    // How long the loop has spent waiting for events.
    engine::function<idle_time>("idleTime()"),
    engine::function<loop_counts>("loopCounts() -> [turns, events]"),
    // Reports each garbage collection, soon after it. It does not keep the process running.
    engine::function<watch_gc>("watchGc(listener(start, duration, kind, flags))"),
};
const engine::Binding kBinding("timing", kExports);

}  // namespace
}  // namespace gyre::bindings
