#pragma once

#include <v8-platform.h>

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "base/guarded.h"

namespace gyre::engine {

// Starts V8 for the whole process. Call it once, before any thread is started.
void initialize();

// Runs `task` on one of V8's threads. It does not keep the process alive.
void run_in_background(std::unique_ptr<v8::Task> task, double delay_seconds);

v8::Platform& platform();

// Tells the platform where the tasks of an isolate that is not yet initialised go. Any thread may
// call `runner`.
void register_isolate(v8::Isolate* isolate,
                      std::function<std::shared_ptr<v8::TaskRunner>()> runner);
// For an isolate that has been disposed of.
void unregister_isolate(v8::Isolate* isolate);
// Calls `callback` when the isolate is unregistered, or at once if it is not registered.
void after_isolate(v8::Isolate* isolate, std::function<void()> callback);

// The tasks that V8 wants run on one isolate's thread: finished WebAssembly compilations,
// Atomics.waitAsync, finalisation callbacks and GC steps. Any thread may post.
class TaskQueue final : public v8::TaskRunner {
 public:
  using Clock = std::chrono::steady_clock;

  // `wake` is called after each post, on the posting thread.
  explicit TaskQueue(std::function<void()> wake) : wake_(std::move(wake)) {}

  // Registers an isolate, with a new queue.
  static std::shared_ptr<TaskQueue> attach(v8::Isolate* isolate, std::function<void()> wake);

  // Returns a task that is due, or null.
  std::unique_ptr<v8::Task> take();
  std::optional<Clock::time_point> next_due();
  // Drops the tasks, and any that come later.
  void close();

  bool IdleTasksEnabled() override { return false; }
  bool NonNestableTasksEnabled() const override { return true; }
  bool NonNestableDelayedTasksEnabled() const override { return true; }

 private:
  using Task = std::unique_ptr<v8::Task>;
  using Where = const v8::SourceLocation&;

  // Tasks run only from the top of the loop, so none is ever nested.
  void PostTaskImpl(Task task, Where) override { post(std::move(task), 0); }
  void PostNonNestableTaskImpl(Task task, Where) override { post(std::move(task), 0); }
  void PostDelayedTaskImpl(Task task, double delay, Where) override {
    post(std::move(task), delay);
  }
  void PostNonNestableDelayedTaskImpl(Task task, double delay, Where) override {
    post(std::move(task), delay);
  }
  void post(Task task, double delay_seconds);

  struct Pending {
    std::multimap<Clock::time_point, Task> tasks;
    bool closed = false;
  };

  const std::function<void()> wake_;
  Guarded<Pending> pending_;
};

}  // namespace gyre::engine
