#pragma once

#include "engine/convert.h"

namespace gyre::runtime {

// A JavaScript function for Realm::enter(), with the async context of the code that passed it.
class Callback {
 public:
  Callback() = default;
  // With no async context: for a function that serves many callers.
  static Callback detached(v8::Isolate* isolate, v8::Local<v8::Function> function) {
    Callback callback;
    callback.function_.Reset(isolate, function);
    return callback;
  }
  Callback(v8::Isolate* isolate, v8::Local<v8::Function> function) : function_(isolate, function) {
    const auto context = isolate->GetContinuationPreservedEmbedderDataV2().As<v8::Value>();
    if (!context->IsUndefined()) async_context_.Reset(isolate, context);
  }

  explicit operator bool() const { return !function_.IsEmpty(); }
  v8::Local<v8::Function> function(v8::Isolate* isolate) const { return function_.Get(isolate); }
  engine::Value async_context(v8::Isolate* isolate) const {
    if (async_context_.IsEmpty()) return v8::Undefined(isolate);
    return async_context_.Get(isolate);
  }

 private:
  v8::Global<v8::Function> function_;
  v8::Global<v8::Value> async_context_;
};

}  // namespace gyre::runtime

template <>
struct gyre::engine::FromJs<gyre::runtime::Callback> {
  static std::optional<runtime::Callback> convert(v8::Isolate* isolate, Value value) {
    if (!value->IsFunction()) return std::nullopt;
    return runtime::Callback(isolate, value.As<v8::Function>());
  }
};
