#pragma once

#include "io/loop.h"

namespace gyre::io {

// From any thread: the time that a loop has spent waiting, the present wait included.
uint64_t idle_ns_so_far(const Loop& loop);

// Told when this thread's loop starts and stops waiting, so that a profile can tell idle time.
constinit inline thread_local void (*on_wait)(bool waiting) = nullptr;

}  // namespace gyre::io
