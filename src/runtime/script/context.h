#pragma once

// The contexts of node:vm. JavaScript names one by its sandbox, or, if it has none, by its global
// object. A context lives as long as that object does.

#include "runtime/realm.h"

namespace gyre::runtime {

struct ContextOptions {
  bool allow_eval;
  bool allow_wasm;
  bool own_microtasks;
};

// A `Context` argument is such an object, or undefined for the realm's own context.
struct Context {
  v8::Local<v8::Context> local;
};

// Returns the object that names the new context.
Result<v8::Local<v8::Object>> make_context(Realm& realm,
                                           std::optional<v8::Local<v8::Object>> sandbox,
                                           ContextOptions options);
// Lets `new ShadowRealm()` work, and tells `listener` the global object of each.
void on_shadow_realm(Realm& realm, v8::Local<v8::Function> listener);
std::optional<Context> find_context(v8::Isolate* isolate, engine::Value name);
// Undefined for the realm's own context.
engine::Value context_name(v8::Isolate* isolate, v8::Local<v8::Context> context);

// Does nothing for a context that shares the realm's queue.
void run_own_microtasks(Realm& realm, v8::Local<v8::Context> context);

}  // namespace gyre::runtime

template <>
struct gyre::engine::FromJs<gyre::runtime::Context>
    : MadeOf<FromJs, JsType::Form::kOptional, v8::Local<v8::Object>> {
  static std::optional<runtime::Context> convert(v8::Isolate* isolate, Value value) {
    return runtime::find_context(isolate, value);
  }
};
