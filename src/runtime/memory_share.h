#pragma once

// This process's share of the container's memory, from which its heaps take their limits.

#include <v8-isolate.h>

namespace gyre::runtime {

// Before any thread starts. Until then, the share is the whole.
void set_memory_share(uint64_t bytes);
uint64_t memory_share();
// For the main thread, and for each worker.
v8::ResourceConstraints default_heap_limits();

}  // namespace gyre::runtime
