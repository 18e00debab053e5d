#pragma once

#include <v8-isolate.h>

namespace gyre::engine {

// Has malloc keep freed memory while it is soon used again, and give it back to the kernel a few
// seconds after a full collection.
void manage_spare_memory(v8::Isolate* isolate);

}  // namespace gyre::engine
