// The platform as addons see it, with which they run isolates of their own.

#include <uv.h>

#include <map>
#include <thread>

#include "engine/forwarding_platform.h"
#include "engine/isolate.h"
#include "napi/cxx/environment.h"

using namespace gyre;

namespace node {
namespace {

using Clock = engine::TaskQueue::Clock;

// Runs the tasks that are due now, and not those that they post. Returns whether there were any.
bool run_due(v8::Isolate* isolate, engine::TaskQueue& queue) {
  std::vector<std::unique_ptr<v8::Task>> due;
  while (auto task = queue.take()) due.push_back(std::move(task));
  if (due.empty()) return false;
  const v8::Locker lock(isolate);
  const v8::Isolate::Scope entered(isolate);
  for (const auto& task : due) {
    const v8::HandleScope scope(isolate);
    task->Run();
  }
  return true;
}

// Runs the tasks of an addon's isolate on a loop of libuv, which it does not keep alive.
class LoopRunner {
 public:
  LoopRunner(v8::Isolate* isolate, uv_loop_t* loop) : isolate_(isolate) {
    posted_.data = delay_.data = this;
    uv_async_init(loop, &posted_, [](uv_async_t* handle) { owner(handle)->run(); });
    uv_timer_init(loop, &delay_);
    for (uv_handle_t* handle : handles()) uv_unref(handle);
    queue_ = engine::TaskQueue::attach(isolate, [this] { uv_async_send(&posted_); });
  }

  engine::TaskQueue& queue() const { return *queue_; }

  // It deletes itself when libuv has let go of its handles.
  void close() {
    queue_->close();
    for (uv_handle_t* handle : handles()) {
      uv_close(handle, [](uv_handle_t* closed) {
        if (--owner(closed)->open_handles_ == 0) delete owner(closed);
      });
    }
  }

 private:
  template <class Handle>
  static LoopRunner* owner(Handle* handle) {
    return static_cast<LoopRunner*>(handle->data);
  }

  std::array<uv_handle_t*, 2> handles() {
    return {reinterpret_cast<uv_handle_t*>(&posted_), reinterpret_cast<uv_handle_t*>(&delay_)};
  }

  void run() {
    run_due(isolate_, *queue_);
    const auto next = queue_->next_due();
    if (!next) return;
    const auto wait = std::chrono::ceil<std::chrono::milliseconds>(*next - Clock::now());
    uv_timer_start(
        &delay_, [](uv_timer_t* handle) { owner(handle)->run(); },
        std::max<int64_t>(wait.count(), 0), 0);
  }

  v8::Isolate* isolate_;
  uv_async_t posted_{};
  uv_timer_t delay_{};
  int open_handles_ = 2;
  std::shared_ptr<engine::TaskQueue> queue_;
};

class Platform final : public engine::ForwardingPlatform<MultiIsolatePlatform> {
 public:
  using ForwardingPlatform::ForwardingPlatform;

  void RegisterIsolate(v8::Isolate* isolate, IsolatePlatformDelegate* delegate) override {
    engine::register_isolate(isolate, [delegate] { return delegate->GetForegroundTaskRunner(); });
  }

  void RegisterIsolate(v8::Isolate* isolate, uv_loop_t* loop) override {
    auto* runner = new LoopRunner(isolate, loop);
    (*runners_.lock())[isolate] = runner;
    engine::after_isolate(isolate, [this, isolate, runner] {
      std::erase_if(*runners_.lock(), [&](const auto& each) {
        return each.first == isolate && each.second == runner;
      });
      runner->close();
    });
  }

  void UnregisterIsolate(v8::Isolate* isolate) override { engine::unregister_isolate(isolate); }

  void AddIsolateFinishedCallback(v8::Isolate* isolate, void (*callback)(void*),
                                  void* data) override {
    engine::after_isolate(isolate, [callback, data] { callback(data); });
  }

  bool FlushForegroundTasks(v8::Isolate* isolate) override {
    engine::TaskQueue* queue = queue_of(isolate);
    return queue && run_due(isolate, *queue);
  }

  void DrainTasks(v8::Isolate* isolate) override {
    for (;;) {
      // V8 posts a task before it stops counting the background work, so ask in this order.
      const bool more_to_come = isolate->HasPendingBackgroundTasks();
      if (FlushForegroundTasks(isolate)) continue;
      if (!more_to_come) return;
      // Nothing tells of the end of that work.
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }

 private:
  engine::TaskQueue* queue_of(v8::Isolate* isolate) {
    if (Environment::of(isolate)) return &engine::Isolate::from(isolate).tasks();
    const auto runners = runners_.lock();
    const auto found = runners->find(isolate);
    return found == runners->end() ? nullptr : &found->second->queue();
  }

  Guarded<std::map<v8::Isolate*, LoopRunner*>> runners_;
};

MultiIsolatePlatform* shared_platform() {
  // Never destroyed: addons' threads use it until the process ends.
  static auto* const platform = new Platform(engine::platform());
  return platform;
}

}  // namespace

void MultiIsolatePlatform::DisposeIsolate(v8::Isolate* isolate) {
  isolate->Deinitialize();
  UnregisterIsolate(isolate);
  v8::Isolate::Free(isolate);
}

// An isolate has one realm, so one object serves as both.
IsolateData* GetEnvironmentIsolateData(Environment* env) {
  return reinterpret_cast<IsolateData*>(env);
}

MultiIsolatePlatform* GetMultiIsolatePlatform(Environment*) { return shared_platform(); }

MultiIsolatePlatform* GetMultiIsolatePlatform(IsolateData*) { return shared_platform(); }

v8::TracingController* GetTracingController() { return engine::platform().GetTracingController(); }

}  // namespace node
