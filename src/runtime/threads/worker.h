#pragma once

#include <pthread.h>

#include <functional>
#include <memory>

#include "io/loop_hold.h"
#include "runtime/messaging/message.h"
#include "runtime/threads/variables.h"

namespace gyre::runtime {

// In megabytes. 0 asks for the default.
struct WorkerLimits {
  double young_generation = 0;
  double old_generation = 0;
  double code_range = 0;
  double stack = 0;

  WorkerLimits with_defaults() const;
};

// What a worker's realm is started with.
struct WorkerPlan {
  std::string name;
  Launch launch;
  Variables variables;
  WorkerLimits limits;
  Message greeting;
};

// In a worker's realm, until its script takes it.
struct Greeting {
  std::optional<Message> message;
};

// A realm on a thread of its own, as its parent sees it. Destroying this stops it and waits for it.
class Worker final : public Resource {
 public:
  using OnExit = CallbackOf<int, std::optional<Error>>;

  // `on_exit` gets the status and, if the worker could not go on, an error. All that the worker had
  // open is closed by then.
  static Result<ResourceId> start(Realm& parent, WorkerPlan plan, OnExit on_exit);
  Worker(Realm& parent, OnExit on_exit);
  ~Worker() override;

  void terminate();
  // Milliseconds that its loop has been idle and busy. Nothing unless it is running.
  std::optional<std::pair<double, double>> loop_times() const;
  // Runs `task` on the worker's thread, even in the middle of a script, so it must not call
  // JavaScript. If the worker ends first, it is dropped.
  void interrupt(std::move_only_function<void(Realm&)> task);

  Realm& parent() const { return parent_; }
  void set_referenced(bool referenced) override { hold_.set(referenced); }

 private:
  class Thread;

  Realm& parent_;
  OnExit on_exit_;
  io::LoopHold hold_;
  std::unique_ptr<Thread> thread_;
};

}  // namespace gyre::runtime
