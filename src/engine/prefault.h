#pragma once

#include <v8-platform.h>

#include <memory>

namespace gyre::engine {

// A page allocator that asks the kernel for each page of V8's heap with one call, which costs half
// as much as the faults that would bring it in. The memory that the first isolate fills is asked
// for at once, on one of `platform`'s threads. Before Linux 5.14 the calls fail, and faults do.
std::unique_ptr<v8::PageAllocator> prefaulting_allocator(v8::Platform& platform);

}  // namespace gyre::engine
