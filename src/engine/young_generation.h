#pragma once

#include <v8-isolate.h>

namespace gyre::engine {

// V8 doubles its young generation whenever enough has survived, so on any server it soon takes
// 64 MB. After this it grows only while collecting it takes a noticeable share of the thread's
// time. Call it on the isolate's own thread.
void grow_young_generation_while_it_pays(v8::Isolate* isolate);

}  // namespace gyre::engine
