#pragma once

// Profiles as Chrome's DevTools reads them: the protocol's Profiler.Profile and
// HeapProfiler.SamplingHeapProfile.

#include <v8-profiler.h>

#include <string>

#include "runtime/diagnostics/stack_profile.h"

namespace gyre::runtime {

std::string to_json(const v8::CpuProfile& profile);
std::string to_json(const StackProfile& profile);
std::string to_json(v8::Isolate* isolate, v8::AllocationProfile& profile);

}  // namespace gyre::runtime
