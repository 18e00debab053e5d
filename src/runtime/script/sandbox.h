#pragma once

#include <v8-template.h>

namespace gyre::runtime {

// For a global object whose properties are those of `sandbox`, with the language's own behind them.
v8::Local<v8::ObjectTemplate> sandboxed_global(v8::Isolate* isolate, v8::Local<v8::Object> sandbox);

}  // namespace gyre::runtime
