#include "engine/platform.h"

#include <cppgc/platform.h>
#include <libplatform/libplatform.h>
#include <sys/random.h>
#include <v8-initialization.h>

#include <algorithm>
#include <deque>
#include <thread>
#include <utility>
#include <vector>

#include "engine/flags.h"
#include "engine/forwarding_platform.h"
#include "engine/prefault.h"
#include "engine/spare_memory.h"

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#endif

namespace gyre::engine {
namespace {

struct Registration {
  std::function<std::shared_ptr<v8::TaskRunner>()> runner;
  std::vector<std::function<void()>> afterwards;
};

// V8's own platform for background threads, with a queue of its owner's for each isolate's thread.
class Platform final : public ForwardingPlatform<v8::Platform> {
 public:
  explicit Platform(std::unique_ptr<v8::Platform> base)
      : ForwardingPlatform(*base), base_(std::move(base)) {}

  v8::PageAllocator* GetPageAllocator() override { return pages_.get(); }

  std::shared_ptr<v8::TaskRunner> GetForegroundTaskRunner(v8::Isolate* isolate,
                                                          v8::TaskPriority) override {
    const auto runner = isolates.lock()->at(isolate).back().runner;
    return runner();
  }

  // The oldest is first. An addon frees an isolate before it unregisters it, and another thread's
  // new isolate can get the same address in between.
  Guarded<std::map<v8::Isolate*, std::deque<Registration>>> isolates;

 private:
  std::unique_ptr<v8::Platform> base_;
  std::unique_ptr<v8::PageAllocator> pages_ = prefaulting_allocator(*base_->GetPageAllocator());
};

// Never destroyed: V8's threads use it until the process ends.
Platform* instance = nullptr;

}  // namespace

void initialize() {
  use_default_flags();
  keep_freed_memory();
  prefault_malloc();
  // V8 would open /dev/urandom and read a page of it for each seed.
  v8::V8::SetEntropySource([](unsigned char* into, size_t size) {
    return std::cmp_equal(::getrandom(into, size, 0), size);
  });
  instance = new Platform(v8::platform::NewDefaultPlatform(
      std::clamp(static_cast<int>(std::thread::hardware_concurrency()) - 1, 1, 4)));
  v8::V8::InitializePlatform(instance);
  cppgc::InitializeProcess(instance->GetPageAllocator());
  v8::V8::Initialize();
}

void run_in_background(std::unique_ptr<v8::Task> task, double delay_seconds) {
  instance->PostDelayedTaskOnWorkerThread(v8::TaskPriority::kBestEffort, std::move(task),
                                          delay_seconds);
}

v8::Platform& platform() { return *instance; }

void register_isolate(v8::Isolate* isolate,
                      std::function<std::shared_ptr<v8::TaskRunner>()> runner) {
  (*instance->isolates.lock())[isolate].emplace_back(std::move(runner));
}

void unregister_isolate(v8::Isolate* isolate) {
  Registration ended;
  if (const auto isolates = instance->isolates.lock(); isolates->contains(isolate)) {
    auto& registrations = isolates->at(isolate);
    ended = std::move(registrations.front());
    registrations.pop_front();
    if (registrations.empty()) isolates->erase(isolate);
  }
  for (const auto& callback : ended.afterwards) callback();
}

void after_isolate(v8::Isolate* isolate, std::function<void()> callback) {
  if (const auto isolates = instance->isolates.lock(); isolates->contains(isolate)) {
    isolates->at(isolate).back().afterwards.push_back(std::move(callback));
    return;
  }
  callback();
}

std::shared_ptr<TaskQueue> TaskQueue::attach(v8::Isolate* isolate, std::function<void()> wake) {
  auto queue = std::make_shared<TaskQueue>(std::move(wake));
#ifdef __SANITIZE_THREAD__
  // V8 passes the queue to its threads under locks that the sanitizer cannot see. post() acquires.
  __tsan_release(queue.get());
#endif
  register_isolate(isolate, [queue] { return queue; });
  return queue;
}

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
