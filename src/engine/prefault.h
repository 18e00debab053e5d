#pragma once

#include <v8-platform.h>

#include <memory>

namespace gyre::engine {

// Asks the kernel for each page of V8's heap with one call, which costs half as much as the faults
// that would bring it in, and for the first few megabytes as huge pages, which cost a tenth. A
// kernel that does neither refuses the calls, and faults do the work. All else is left to `base`.
std::unique_ptr<v8::PageAllocator> prefaulting_allocator(v8::PageAllocator& base);

// Asks in one call for the part of malloc's heap that the first isolate is about to fill.
void prefault_malloc();

}  // namespace gyre::engine
