#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "engine/binding.h"
#include "engine/isolate.h"
#include "io/loop.h"
#include "runtime/callback.h"
#include "runtime/launch.h"
#include "runtime/resource.h"

namespace gyre::runtime {

// What JavaScript has scheduled. It writes these fields directly, through a Float64Array.
struct Schedule {
  double ticks_pending = 0;
  double next_timer = INFINITY;  // By Realm::now().
  double referenced_timers = 0;
  double immediates_pending = 0;
  double referenced_immediates = 0;
};

// The functions of lib/ that drive a realm; bindings/loop.cc describes them.
struct Hooks {
  Callback run_event;
  Callback run_ticks;
  Callback run_timers;
  Callback run_immediates;
  Callback on_uncaught;
  Callback on_rejection;
  Callback on_idle;
  Callback on_finish;
};

// One thread's JavaScript world: an isolate, its loop, and all that scripts have opened.
class Realm {
 public:
  Realm(const engine::Image& image, std::unique_ptr<io::Loop> loop, Launch launch,
        const v8::ResourceConstraints& limits);
  ~Realm();

  // Null while the snapshot is being made.
  static Realm* from(v8::Isolate* isolate) {
    return static_cast<Realm*>(isolate->GetData(engine::kRealmSlot));
  }

  // Runs the program until nothing is left to do or stop() is called. Returns the exit status.
  int run();
  // From any thread: ends run() with this status, interrupting JavaScript. The first call counts.
  void stop(int status);
  bool stopping() const { return exit_status_.load(std::memory_order_relaxed) != kRunning; }

  // The one gate into JavaScript for events. It restores the callback's async context, calls it,
  // reports what it throws, and, unless JavaScript is already running, runs ticks and microtasks.
  // The call may close any resource, the caller and `callback` included.
  template <class... Argument>
  void enter(const Callback& callback, Argument&&... arguments) {
    const v8::HandleScope scope(isolate());
    if (stopping() || !callback) return;
    auto values = engine::all_to_js(isolate(), std::forward<Argument>(arguments)...);
    if (values) call(callback, *values);
  }
  template <class... Declared, class... Argument>
  void enter(const CallbackOf<Declared...>& callback, Argument&&... arguments) {
    static_assert(CallbackOf<Declared...>::template kTakes<Argument...>,
                  "the callback is declared with other arguments");
    enter(static_cast<const Callback&>(callback), std::forward<Argument>(arguments)...);
  }
  // Runs ticks and microtasks after native code has settled a promise.
  void settle();
  // For an addon that calls JavaScript by itself: between these two, JavaScript counts as running,
  // so ticks and microtasks wait. The second says whether they are now free to run.
  void begin_own_calls();
  bool end_own_calls() { return --depth_ == 0; }

  v8::Isolate* isolate() const { return isolate_.get(); }
  v8::Local<v8::Context> context() const { return context_.Get(isolate()); }
  io::Loop& loop() const { return *loop_; }
  const Launch& launch() const { return launch_; }
  ResourceTable& resources() { return resources_; }
  Schedule& schedule() { return schedule_; }
  void set_hooks(Hooks hooks) { hooks_ = std::move(hooks); }

  // Whole milliseconds since the realm was made.
  double now() const;
  // By uv_hrtime().
  uint64_t created_ns() const { return created_ns_; }

  // A binding's own data for this realm, made on first use and destroyed after the resources.
  template <class T>
  T& state() {
    static const size_t index = next_state_index();
    if (index >= states_.size()) states_.resize(index + 1);
    if (!states_[index]) states_[index] = std::make_shared<T>();
    return *static_cast<T*>(states_[index].get());
  }

 private:
  static constexpr int64_t kRunning = INT64_MIN;
  static size_t next_state_index();

  void call(const Callback& callback, std::span<engine::Value> arguments);
  bool invoke(const Callback& callback, engine::Value receiver, std::span<engine::Value> arguments);
  void report_uncaught(engine::Value exception, v8::Local<v8::Message> message);
  void on_promise_rejection(const v8::PromiseRejectMessage& message);
  void turn();
  bool alive();
  // Runs V8's own tasks until none is left or the realm is alive() again, and says which.
  bool finish_engine_work();
  int wait_limit_ms();
  void run_due_timers();
  void run_engine_tasks();

  uint64_t created_ns_ = uv_hrtime();
  Launch launch_;
  Schedule schedule_;
  std::unique_ptr<io::Loop> loop_;
  engine::Isolate isolate_;
  v8::Global<v8::Context> context_;
  Hooks hooks_;
  std::vector<std::shared_ptr<void>> states_;
  ResourceTable resources_;
  int depth_ = 0;  // Of calls into JavaScript.
  std::atomic<int64_t> exit_status_ = kRunning;
};

}  // namespace gyre::runtime

namespace gyre::engine {

template <>
struct Implicit<runtime::Realm*> {
  static runtime::Realm* get(v8::Isolate* isolate) {
    runtime::Realm* realm = runtime::Realm::from(isolate);
    if (!realm) isolate->ThrowError("The snapshot has no realm: make this call from onStart()");
    return realm;
  }
};

template <std::derived_from<runtime::Resource> T>
struct FromJs<T*> {
  static constexpr auto kType = "ResourceId";

  static std::optional<T*> convert(v8::Isolate* isolate, Value value) {
    const auto id = from_js<runtime::ResourceId>(isolate, value);
    runtime::Resource* found = id ? runtime::Realm::from(isolate)->resources().find(*id) : nullptr;
    if constexpr (std::is_final_v<T>) {
      if (found && typeid(*found) == typeid(T)) return static_cast<T*>(found);
    } else if (T* resource = dynamic_cast<T*>(found)) {
      return resource;
    }
    return std::nullopt;
  }
};

template <std::derived_from<runtime::Resource> T>
struct ToJs<std::unique_ptr<T>> {
  static constexpr auto kType = "ResourceId";

  static MaybeValue convert(v8::Isolate* isolate, std::unique_ptr<T> resource) {
    return to_js(isolate, runtime::Realm::from(isolate)->resources().add(std::move(resource)));
  }
};

}  // namespace gyre::engine
