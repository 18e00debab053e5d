// How lib/ schedules work on its realm, and ends it.

#include <v8-exception.h>
#include <v8-microtask-queue.h>

#include "runtime/realm.h"

namespace gyre {

template <>
constexpr auto engine::kFields<runtime::Hooks> = std::tuple{
    // Calls `this`, and then does what runTicks() does.
    field("runEvent: (this: (...args: unknown[]) => unknown, ...args: unknown[]) => void",
          &runtime::Hooks::run_event),
    // Runs ticks, microtasks and unhandled rejections until none is left.
    field("runTicks: () => void", &runtime::Hooks::run_ticks),
    // Runs the timers that are due at `time`.
    field("runTimers: (time: number) => void", &runtime::Hooks::run_timers),
    field("runImmediates: () => void", &runtime::Hooks::run_immediates),
    // `excerpt` is the source line that threw, or empty.
    field("onUncaught: (error: unknown, excerpt: string) => void", &runtime::Hooks::on_uncaught),
    // A promise was rejected with no handler, or (`handled`) got one afterwards.
    field("onRejection: (promise: Promise<unknown>, handled: boolean, reason: unknown) => void",
          &runtime::Hooks::on_rejection),
    // Nothing is left to do. Scheduling more keeps the loop going.
    field("onIdle: () => void", &runtime::Hooks::on_idle),
    // The loop has ended.
    field("onFinish: () => void", &runtime::Hooks::on_finish),
};

namespace bindings {
namespace {

using runtime::Realm, runtime::Schedule;

enum class Slot {
  kTicksPending = offsetof(Schedule, ticks_pending) / sizeof(double),
  kNextTimer = offsetof(Schedule, next_timer) / sizeof(double),
  kReferencedTimers = offsetof(Schedule, referenced_timers) / sizeof(double),
  // 0 for none, 1 for some, 2 while a batch is under way.
  kImmediatesPending = offsetof(Schedule, immediates_pending) / sizeof(double),
  kReferencedImmediates = offsetof(Schedule, referenced_immediates) / sizeof(double),
};

void set_hooks(Realm& realm, runtime::Hooks hooks) { realm.set_hooks(std::move(hooks)); }

v8::Local<v8::ArrayBuffer> schedule(Realm& realm) {
  return v8::ArrayBuffer::New(realm.isolate(), v8::ArrayBuffer::NewBackingStore(
                                                   &realm.schedule(), sizeof(runtime::Schedule),
                                                   v8::BackingStore::EmptyDeleter, nullptr));
}

// As an integer, which needs no allocation.
int64_t now(Realm& realm) { return static_cast<int64_t>(realm.now()); }

void run_microtasks(v8::Isolate* isolate) { isolate->PerformMicrotaskCheckpoint(); }

// The isolate's own EnqueueMicrotask() would look the queue up through the function's context.
void enqueue_microtask(Realm& realm, v8::Local<v8::Function> task) {
  auto*& queue = realm.state<v8::MicrotaskQueue*>();
  if (!queue) queue = realm.context()->GetMicrotaskQueue();
  queue->EnqueueMicrotask(realm.isolate(), task);
}

std::string source_excerpt(v8::Isolate* isolate, engine::Value error) {
  return engine::source_excerpt(isolate, v8::Exception::CreateMessage(isolate, error));
}

void stop(Realm& realm, int status) { realm.stop(status); }

constexpr engine::Export kExports[] = {
    engine::type<runtime::Hooks>("Hooks"),
    // The place of each field of schedule().
    engine::enumeration<Slot>("Slot"),
    engine::function<set_hooks>("setHooks(hooks)"),
    // The memory of runtime::Schedule, as doubles.
    engine::function<schedule>("schedule()"),
    // Whole milliseconds since the realm began, on the monotonic clock.
    engine::function<now>("now()"),
    engine::function<run_microtasks>("runMicrotasks()"),
    engine::function<enqueue_microtask>("enqueueMicrotask(task: () => void)"),
    // The file, line and carets for the place where `error` was made.
    engine::function<source_excerpt>("sourceExcerpt(error)"),
    // Ends the realm with an exit status. The caller's JavaScript is cut short soon after.
    engine::function<stop>("stop(status)"),
};
const engine::Binding kBinding("loop", kExports);

}  // namespace
}  // namespace bindings
}  // namespace gyre
