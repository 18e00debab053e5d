#pragma once

#include <v8-isolate.h>

#include <string_view>

// V8 sizes its heap for a browser's tab, and a server then holds three or four times what it uses.
// Here each generation gets more room only where that saves a fair share of the thread's time.
namespace gyre::engine {

// Call it on the isolate's own thread.
void grow_generations_while_it_pays(v8::Isolate* isolate);

// The sizes are steered through two of V8's flags. One that `flags` names is left to the user.
void respect_heap_flags(std::string_view flags);

}  // namespace gyre::engine
