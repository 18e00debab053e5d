#pragma once

#include "runtime/realm.h"

namespace gyre::runtime {

// At the next garbage collection, which `eager` starts, calls `done` with the heap bytes of the
// realm's context, an array of those of the others, and the bytes that belong to none.
using Measured = CallbackOf<size_t, std::vector<size_t>, size_t>;
void measure_contexts(Realm& realm, bool eager, Measured done);

}  // namespace gyre::runtime
