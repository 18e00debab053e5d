#include "runtime/diagnostics/profiler.h"

#include "io/idle_time.h"
#include "runtime/diagnostics/profile_json.h"

namespace gyre::runtime {

Profiler::~Profiler() {
  for (const uint32_t id : running_) cpu_->Stop(id);
  if (cpu_) cpu_->Dispose();
  io::on_wait = nullptr;
}

Result<uint32_t> Profiler::start_cpu(v8::Isolate* isolate, CpuSampling sampling) {
  if (!cpu_) cpu_ = v8::CpuProfiler::New(isolate);
  // A profile's interval is rounded up to a multiple of the profiler's.
  if (running_.empty() && sampling.interval_us > 0) cpu_->SetSamplingInterval(sampling.interval_us);
  io::on_wait = [](bool waiting) { v8::Isolate::GetCurrent()->SetIdle(waiting); };
  const v8::CpuProfilingResult started =
      cpu_->Start({v8::kLeafNodeLineNumbers, sampling.max_samples, sampling.interval_us});
  if (started.status == v8::CpuProfilingStatus::kErrorTooManyProfilers)
    return fail("ERR_CPU_PROFILE_TOO_MANY", "There are too many CPU profiles");
  running_.insert(started.id);
  return started.id;
}

Result<std::string> Profiler::stop_cpu(v8::Isolate* isolate, uint32_t id) {
  if (running_.erase(id) == 0)
    return fail("ERR_CPU_PROFILE_NOT_STARTED", "CPU profile not started");
  const v8::HandleScope scope(isolate);
  v8::CpuProfile* profile = cpu_->Stop(id);
  std::string json = to_json(*profile);
  profile->Delete();
  return json;
}

Result<void> Profiler::start_heap(v8::Isolate* isolate, HeapSampling sampling) {
  const auto flags = static_cast<v8::HeapProfiler::SamplingFlags>(sampling.flags);
  if (isolate->GetHeapProfiler()->StartSamplingHeapProfiler(sampling.interval_bytes,
                                                            sampling.stack_depth, flags))
    return {};
  return fail("ERR_HEAP_PROFILE_HAVE_BEEN_STARTED", "Heap profile has already been started");
}

Result<std::string> Profiler::stop_heap(v8::Isolate* isolate) {
  const v8::HandleScope scope(isolate);
  const std::unique_ptr<v8::AllocationProfile> profile(
      isolate->GetHeapProfiler()->GetAllocationProfile());
  if (!profile) return fail("ERR_HEAP_PROFILE_NOT_STARTED", "Heap profile not started");
  isolate->GetHeapProfiler()->StopSamplingHeapProfiler();
  return to_json(isolate, *profile);
}

}  // namespace gyre::runtime
