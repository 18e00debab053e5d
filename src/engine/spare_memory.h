#pragma once

#include <v8-isolate.h>

namespace gyre::engine {

// Has malloc keep freed memory, which is soon used again.
void keep_freed_memory();

// Gives that memory back to the kernel a few seconds after a full collection.
void manage_spare_memory(v8::Isolate* isolate);

}  // namespace gyre::engine
