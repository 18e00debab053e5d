#include "runtime/diagnostics/profiler.h"

#include <v8-json.h>

#include <format>

#include "runtime/diagnostics/output.h"

namespace gyre::runtime {
namespace {

std::string quoted(v8::Isolate* isolate, v8::Local<v8::String> text) {
  v8::Local<v8::String> json;
  if (!v8::JSON::Stringify(isolate->GetCurrentContext(), text).ToLocal(&json)) return "\"\"";
  return engine::to_utf8(isolate, json);
}

void append_node(v8::Isolate* isolate, const v8::AllocationProfile::Node& node, std::string& json) {
  size_t size = 0;
  for (const auto& allocation : node.allocations) size += allocation.size * allocation.count;
  json += std::format(
      R"({{"selfSize":{},"id":{},"callFrame":{{"scriptId":{},"lineNumber":{},"columnNumber":{},)"
      R"("functionName":{},"url":{}}},"children":[)",
      size, node.node_id, node.script_id, node.line_number - 1, node.column_number - 1,
      quoted(isolate, node.name), quoted(isolate, node.script_name));
  for (const auto* child : node.children) {
    if (child != node.children.front()) json += ',';
    append_node(isolate, *child, json);
  }
  json += "]}";
}

}  // namespace

Profiler::~Profiler() {
  for (const uint32_t id : running_) cpu_->Stop(id);
  if (cpu_) cpu_->Dispose();
}

Result<uint32_t> Profiler::start_cpu(v8::Isolate* isolate, CpuSampling sampling) {
  if (!cpu_) cpu_ = v8::CpuProfiler::New(isolate);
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
  std::string json;
  ProfileOutput output([&](std::string_view text) {
    json += text;
    return true;
  });
  v8::CpuProfile* profile = cpu_->Stop(id);
  profile->Serialize(&output);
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
  std::string json = R"({"samples":[)";
  for (const auto& sample : profile->GetSamples()) {
    json +=
        std::format(R"({}{{"size":{},"nodeId":{},"ordinal":{}}})", json.back() == '[' ? "" : ",",
                    sample.size * sample.count, sample.node_id, sample.sample_id);
  }
  json += R"(],"head":)";
  append_node(isolate, *profile->GetRootNode(), json);
  return json + '}';
}

}  // namespace gyre::runtime
