#pragma once

#include <v8-platform.h>

#include <memory>

namespace gyre::engine {

// A platform that leaves everything to another. `Interface` is v8::Platform or extends it.
template <class Interface>
class ForwardingPlatform : public Interface {
 public:
  explicit ForwardingPlatform(v8::Platform& base) : base_(base) {}

  std::shared_ptr<v8::TaskRunner> GetForegroundTaskRunner(v8::Isolate* isolate,
                                                          v8::TaskPriority priority) override {
    return base_.GetForegroundTaskRunner(isolate, priority);
  }
  v8::PageAllocator* GetPageAllocator() override { return base_.GetPageAllocator(); }
  int NumberOfWorkerThreads() override { return base_.NumberOfWorkerThreads(); }
  double MonotonicallyIncreasingTime() override { return base_.MonotonicallyIncreasingTime(); }
  double CurrentClockTimeMillis() override { return base_.CurrentClockTimeMillis(); }
  v8::TracingController* GetTracingController() override { return base_.GetTracingController(); }

 private:
  std::unique_ptr<v8::JobHandle> CreateJobImpl(v8::TaskPriority priority,
                                               std::unique_ptr<v8::JobTask> job,
                                               const v8::SourceLocation&) override {
    return base_.CreateJob(priority, std::move(job));
  }
  void PostTaskOnWorkerThreadImpl(v8::TaskPriority priority, std::unique_ptr<v8::Task> task,
                                  const v8::SourceLocation&) override {
    base_.PostTaskOnWorkerThread(priority, std::move(task));
  }
  void PostDelayedTaskOnWorkerThreadImpl(v8::TaskPriority priority, std::unique_ptr<v8::Task> task,
                                         double delay, const v8::SourceLocation&) override {
    base_.PostDelayedTaskOnWorkerThread(priority, std::move(task), delay);
  }

  v8::Platform& base_;
};

}  // namespace gyre::engine
