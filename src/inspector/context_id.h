#pragma once

#include <v8-context.h>

namespace gyre::inspector {

// For each context of the snapshot. V8 marks a script with the id that the inspector has given its
// context, and a debugger never sees one that has no mark. This gives the context the id that a
// realm's own will get, so that a debugger which comes later finds what was compiled before.
void reserve_context_id(v8::Local<v8::Context> context);

}  // namespace gyre::inspector
