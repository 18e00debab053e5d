#include "engine/platform.h"

#include <cppgc/platform.h>
#include <libplatform/libplatform.h>
#include <sys/random.h>
#include <v8-initialization.h>

#include <algorithm>
#include <thread>
#include <utility>

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#endif

namespace gyre::engine {
namespace {

// V8's own platform for background threads, with gyre's queues for each isolate's thread.
class Platform final : public v8::Platform {
 public:
  void set_queue(v8::Isolate* isolate, std::shared_ptr<TaskQueue> queue) {
    const auto queues = queues_.lock();
    if (queue) {
      (*queues)[isolate] = std::move(queue);
    } else {
      queues->erase(isolate);
    }
  }

  std::shared_ptr<v8::TaskRunner> GetForegroundTaskRunner(v8::Isolate* isolate,
                                                          v8::TaskPriority) override {
    return queues_.lock()->at(isolate);
  }

  v8::PageAllocator* GetPageAllocator() override { return base_->GetPageAllocator(); }
  int NumberOfWorkerThreads() override { return base_->NumberOfWorkerThreads(); }
  double MonotonicallyIncreasingTime() override { return base_->MonotonicallyIncreasingTime(); }
  double CurrentClockTimeMillis() override { return base_->CurrentClockTimeMillis(); }
  v8::TracingController* GetTracingController() override { return base_->GetTracingController(); }

 private:
  std::unique_ptr<v8::JobHandle> CreateJobImpl(v8::TaskPriority priority,
                                               std::unique_ptr<v8::JobTask> job,
                                               const v8::SourceLocation&) override {
    return base_->CreateJob(priority, std::move(job));
  }
  void PostTaskOnWorkerThreadImpl(v8::TaskPriority priority, std::unique_ptr<v8::Task> task,
                                  const v8::SourceLocation&) override {
    base_->PostTaskOnWorkerThread(priority, std::move(task));
  }
  void PostDelayedTaskOnWorkerThreadImpl(v8::TaskPriority priority, std::unique_ptr<v8::Task> task,
                                         double delay, const v8::SourceLocation&) override {
    base_->PostDelayedTaskOnWorkerThread(priority, std::move(task), delay);
  }

  std::unique_ptr<v8::Platform> base_ = v8::platform::NewDefaultPlatform(
      std::clamp(static_cast<int>(std::thread::hardware_concurrency()) - 1, 1, 4));
  Guarded<std::map<v8::Isolate*, std::shared_ptr<TaskQueue>>> queues_;
};

// Never destroyed: V8's threads use it until the process ends.
Platform* platform = nullptr;

}  // namespace

void initialize(std::span<const std::string> v8_flags) {
  // v8.setFlagsFromString() changes flags later.
  v8::V8::SetFlagsFromString("--no-freeze-flags-after-init");
  // Or every process has the snapshot's hash seed, and a client can pick keys that all collide.
  v8::V8::SetFlagsFromString("--rehash-snapshot");
  v8::V8::SetFlagsFromString("--js-source-phase-imports");
  // A thread that frees buffers contends with the script for malloc's lock, which costs more than
  // the freeing.
  v8::V8::SetFlagsFromString("--no-concurrent-array-buffer-sweeping");
  for (const std::string& flag : v8_flags) v8::V8::SetFlagsFromString(flag.c_str());
  // V8 would open /dev/urandom and read a page of it for each seed.
  v8::V8::SetEntropySource([](unsigned char* into, size_t size) {
    return std::cmp_equal(::getrandom(into, size, 0), size);
  });
  platform = new Platform;
  v8::V8::InitializePlatform(platform);
  cppgc::InitializeProcess(platform->GetPageAllocator());
  v8::V8::Initialize();
}

void run_in_background(std::unique_ptr<v8::Task> task, double delay_seconds) {
  platform->PostDelayedTaskOnWorkerThread(v8::TaskPriority::kBestEffort, std::move(task),
                                          delay_seconds);
}

std::shared_ptr<TaskQueue> TaskQueue::attach(v8::Isolate* isolate, std::function<void()> wake) {
  auto queue = std::make_shared<TaskQueue>(std::move(wake));
#ifdef __SANITIZE_THREAD__
  // V8 passes the queue to its threads under locks that the sanitizer cannot see. post() acquires.
  __tsan_release(queue.get());
#endif
  platform->set_queue(isolate, queue);
  return queue;
}

void TaskQueue::detach(v8::Isolate* isolate) { platform->set_queue(isolate, nullptr); }

void TaskQueue::post(Task task, double delay_seconds) {
#ifdef __SANITIZE_THREAD__
  __tsan_acquire(this);
#endif
  constexpr double kCentury = 100.0 * 365 * 24 * 3600;  // Longer would overflow the clock.
  const std::chrono::duration<double> delay(std::min(delay_seconds, kCentury));
  const auto pending = pending_.lock();
  if (pending->closed) return;
  pending->tasks.emplace(Clock::now() + std::chrono::ceil<Clock::duration>(delay), std::move(task));
  wake_();
}

std::unique_ptr<v8::Task> TaskQueue::take() {
  const auto pending = pending_.lock();
  if (pending->tasks.empty() || pending->tasks.begin()->first > Clock::now()) return nullptr;
  return std::move(pending->tasks.extract(pending->tasks.begin()).mapped());
}

std::optional<TaskQueue::Clock::time_point> TaskQueue::next_due() {
  const auto pending = pending_.lock();
  if (pending->tasks.empty()) return std::nullopt;
  return pending->tasks.begin()->first;
}

void TaskQueue::close() {
  pending_.lock()->closed = true;
  // Destroyed after the lock is released, since a task's destructor may post.
  const auto dropped = std::exchange(pending_.lock()->tasks, {});
}

}  // namespace gyre::engine
