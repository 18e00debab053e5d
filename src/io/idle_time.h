#pragma once

#include "io/loop.h"

namespace gyre::io {

// From any thread: the time that a loop has spent waiting, the present wait included.
uint64_t idle_ns_so_far(const Loop& loop);

}  // namespace gyre::io
