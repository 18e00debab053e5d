#pragma once

#include <v8-profiler.h>

#include <set>
#include <string>

#include "runtime/realm.h"

namespace gyre::runtime {

struct CpuSampling {
  int interval_us = 0;
  uint32_t max_samples = 0;
};

struct HeapSampling {
  uint64_t interval_bytes = 0;
  int stack_depth = 0;
  int flags = 0;  // v8::HeapProfiler::SamplingFlags.
};

// A realm's sampling profilers. Profiles are JSON, as Chrome's tools read it. None of these runs
// JavaScript, so an interrupt may call them.
class Profiler {
 public:
  ~Profiler();

  Result<uint32_t> start_cpu(v8::Isolate* isolate, CpuSampling sampling);
  Result<std::string> stop_cpu(v8::Isolate* isolate, uint32_t id);
  static Result<void> start_heap(v8::Isolate* isolate, HeapSampling sampling);
  static Result<std::string> stop_heap(v8::Isolate* isolate);

 private:
  v8::CpuProfiler* cpu_ = nullptr;
  std::set<uint32_t> running_;
};

}  // namespace gyre::runtime

template <>
inline constexpr auto gyre::engine::kFields<gyre::runtime::CpuSampling> =
    std::tuple{// In microseconds.
               field("interval", &runtime::CpuSampling::interval_us),
               field("maxSamples", &runtime::CpuSampling::max_samples)};
template <>
inline constexpr auto gyre::engine::kFields<gyre::runtime::HeapSampling> =
    std::tuple{// In bytes.
               field("interval", &runtime::HeapSampling::interval_bytes),
               field("stackDepth", &runtime::HeapSampling::stack_depth),
               // 1 collects first; 2 and 4 include what major and minor collections have freed.
               field("flags", &runtime::HeapSampling::flags)};
