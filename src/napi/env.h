#pragma once

// What every Node-API function is made of. Each is one call of plain() or catching(), which check
// the arguments, record the status and keep what JavaScript throws.

#define NAPI_EXPERIMENTAL
#define NODE_API_EXPERIMENTAL_NO_WARNING
#define NODE_API_EXPERIMENTAL_BASIC_ENV_OPT_OUT
#include <node_api.h>
#include <v8-context.h>
#include <v8-isolate.h>
#include <v8-object.h>
#include <v8-primitive.h>

#include <bit>
#include <list>
#include <string>

namespace gyre::napi {

class Host;
class Reference;
using Value = v8::Local<v8::Value>;

// Borrows a callable for the length of one call.
template <class Return>
class Borrowed {
 public:
  template <class Callable>
  Borrowed(const Callable& callable)
      : callable_(&callable),
        call_([](const void* self) -> Return { return (*static_cast<const Callable*>(self))(); }) {}

  Return operator()() const { return call_(callable_); }

 private:
  const void* callable_;
  Return (*call_)(const void*);
};

struct Finalizer {
  napi_finalize function = nullptr;
  void* data = nullptr;
  void* hint = nullptr;
};

}  // namespace gyre::napi

// One load of one addon in one realm.
struct napi_env__ {
  napi_env__(gyre::napi::Host& host, int32_t version, std::string file_url);
  napi_env__(const napi_env__&) = delete;

  // Lets go of the isolate, and deletes this unless the addon still has references. One that keeps
  // a reference in a static deletes it, with this env, when the next worker loads the addon.
  static void end(napi_env env);

  v8::Local<v8::Context> context() const { return main_context.Get(isolate); }
  // Hands the pending exception, if there is one, to V8. Returns whether there was.
  bool rethrow();

  gyre::napi::Host& host;
  v8::Isolate* const isolate;
  const int32_t version;  // The one that the addon was compiled for.
  const std::string file_url;
  v8::Global<v8::Context> main_context;
  v8::Global<v8::Private> wrap_key;
  v8::Global<v8::Private> tag_key;

  napi_status status = napi_ok;  // Of the last call.
  napi_extended_error_info error_info{};
  v8::Global<v8::Value> exception;
  size_t handle_scopes = 0;
  bool cleaning_up = false;
  gyre::napi::Finalizer instance_data;

  // Every reference is in one of these, by the state of its finalizer: yet to run, due, or none.
  std::list<gyre::napi::Reference*> watched;
  std::list<gyre::napi::Reference*> due;
  std::list<gyre::napi::Reference*> inert;
};

namespace gyre::napi {

// A napi_value is a local handle.
template <class T = v8::Value>
v8::Local<T> local(napi_value value) {
  return std::bit_cast<v8::Local<T>>(value);
}
inline napi_value handle(Value value) { return std::bit_cast<napi_value>(value); }
template <class T = v8::Value>
v8::Local<T>* locals(const napi_value* values) {
  return reinterpret_cast<v8::Local<T>*>(const_cast<napi_value*>(values));
}

// Each stores a result, if the caller wants it. What is empty is a failure.
template <class T>
napi_status put(napi_value* result, v8::Local<T> value) {
  if (result) *result = handle(value);
  return value.IsEmpty() ? napi_generic_failure : napi_ok;
}
template <class T>
napi_status put(napi_value* result, v8::MaybeLocal<T> value) {
  return put(result, value.FromMaybe(v8::Local<T>()));
}
template <class T>
  requires std::is_scalar_v<T>
napi_status put(T* result, std::type_identity_t<T> value) {
  if (result) *result = value;
  return napi_ok;
}
inline napi_status put(bool* result, v8::Maybe<bool> value) {
  return value.IsJust() ? put(result, value.FromJust()) : napi_generic_failure;
}
inline napi_status succeeded(v8::Maybe<bool> done) {
  return done.FromMaybe(false) ? napi_ok : napi_generic_failure;
}

// For a function that cannot run a script. `valid` says whether its arguments were all given.
template <class Body>
napi_status plain(napi_env env, bool valid, const Body& body) {
  if (!env) return napi_invalid_arg;
  return env->status = valid ? body() : napi_invalid_arg;
}

// For one that can. It refuses while an exception is pending or the realm is ending, and what
// `body` throws becomes the pending exception.
napi_status catching(napi_env env, bool valid, Borrowed<napi_status> body);

// For a function that says whether a value is of some type.
inline napi_status test(napi_env env, napi_value value, bool (v8::Value::*is)() const,
                        bool* result) {
  return plain(env, value && result, [&] { return put(result, (*local(value)->*is)()); });
}

// `length` may be NAPI_AUTO_LENGTH. Empty if the text is too long.
v8::MaybeLocal<v8::String> new_name(napi_env env, const char* utf8,
                                    size_t length = NAPI_AUTO_LENGTH);

}  // namespace gyre::napi

// Returns a status other than napi_ok from the enclosing function.
#define GYRE_NAPI_TRY(...)                                                       \
  do {                                                                           \
    if (const napi_status tried = (__VA_ARGS__); tried != napi_ok) return tried; \
  } while (false)
