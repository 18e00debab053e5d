#include "engine/flags.h"

#include <v8-initialization.h>

#include <utility>

namespace gyre::engine {

void use_default_flags() {
  static bool are_set = false;
  if (std::exchange(are_set, true)) return;
  // v8.setFlagsFromString() changes flags later.
  v8::V8::SetFlagsFromString("--no-freeze-flags-after-init");
  // Or every process has the snapshot's hash seed, and a client can pick keys that all collide.
  v8::V8::SetFlagsFromString("--rehash-snapshot");
  v8::V8::SetFlagsFromString("--js-source-phase-imports");
  // A thread that frees buffers contends with the script for malloc's lock, which costs more than
  // the freeing.
  v8::V8::SetFlagsFromString("--no-concurrent-array-buffer-sweeping");
  // The collection that shrinks an idle heap also discards the code that was optimized for
  // requests. After V8's 8 s, each lull would make the next seconds two to five times as dear.
  v8::V8::SetFlagsFromString("--memory-reducer-delay-ms=60000");
  v8::V8::SetFlagsFromString("--gc-memory-reducer-start-delay-ms=60000");
}

}  // namespace gyre::engine
