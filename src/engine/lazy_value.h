#pragma once

#include <v8-function-callback.h>
#include <v8-function.h>

#include <optional>

namespace gyre::engine {

// Defines what scripts see as a plain property. `make(key)` gives its value when it is first read.
bool define_lazy_value(v8::Isolate* isolate, v8::Local<v8::Object> target,
                       v8::Local<v8::String> key, v8::Local<v8::Function> make,
                       std::optional<bool> is_enumerable);

// The getter of such a property. The snapshot refers to it.
void read_lazy_value(v8::Local<v8::Name> key, const v8::PropertyCallbackInfo<v8::Value>& info);

}  // namespace gyre::engine
