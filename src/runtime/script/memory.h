#pragma once

#include "runtime/realm.h"

namespace gyre::runtime {

// At the next garbage collection, which `eager` starts, calls `done` with the heap bytes of the
// realm's context, an array of those of the others, and the bytes that belong to none.
void measure_contexts(Realm& realm, bool eager, Callback done);

}  // namespace gyre::runtime
