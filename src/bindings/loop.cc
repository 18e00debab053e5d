// How lib/ schedules work on its realm, and ends it.

#include <v8-exception.h>
#include <v8-microtask-queue.h>

#include "runtime/realm.h"

namespace gyre {

template <>
constexpr auto engine::kFields<runtime::Hooks> = std::tuple{
    field("runEvent", &runtime::Hooks::run_event),
    field("runTicks", &runtime::Hooks::run_ticks),
    field("runTimers", &runtime::Hooks::run_timers),
    field("runImmediates", &runtime::Hooks::run_immediates),
    field("onUncaught", &runtime::Hooks::on_uncaught),
    field("onRejection", &runtime::Hooks::on_rejection),
    field("onIdle", &runtime::Hooks::on_idle),
    field("onFinish", &runtime::Hooks::on_finish),
};

namespace bindings {
namespace {

using runtime::Realm;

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
    engine::function<set_hooks>("setHooks"),
    engine::function<schedule>("schedule"),
    engine::function<now>("now"),
    engine::function<run_microtasks>("runMicrotasks"),
    engine::function<enqueue_microtask>("enqueueMicrotask"),
    engine::function<source_excerpt>("sourceExcerpt"),
    engine::function<stop>("stop"),
};
const engine::Binding kBinding("loop", kExports);

}  // namespace
}  // namespace bindings
}  // namespace gyre
