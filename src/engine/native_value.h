#pragma once

#include <optional>

#include "engine/wrapper.h"

namespace gyre::engine {

// All that wrap() was given, so that another isolate can wrap the same value.
struct NativeValue {
  std::shared_ptr<void> value;
  const std::type_info* type;
  size_t size;
};

// Nothing if `object` did not come from wrap().
std::optional<NativeValue> native_value(v8::Isolate* isolate, v8::Local<v8::Object> object);

}  // namespace gyre::engine
