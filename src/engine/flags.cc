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
  // V8's 16,000 suits a program that may soon end. A server's handlers get hot in any case, and
  // would be a tenth to a third dearer until about their 50,000th request. It cannot wait until the
  // program listens, because code caches are valid only while every flag keeps its value.
  v8::V8::SetFlagsFromString("--invocation-count-for-turbofan=6000");
  // Code for emitters and streams meets more than V8's four shapes of object, and past the limit
  // each of its property accesses is a look-up in a hash table.
  v8::V8::SetFlagsFromString("--max-valid-polymorphic-map-count=10");
}

}  // namespace gyre::engine
