// Statuses, errors and the pending exception.

#include <v8-exception.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "napi/env.h"

using namespace gyre::napi;

namespace {

// By napi_status.
constexpr std::array<const char*, napi_cannot_run_js + 1> kMessages = {
    nullptr,
    "Invalid argument",
    "An object was expected",
    "A string was expected",
    "A string or symbol was expected",
    "A function was expected",
    "A number was expected",
    "A boolean was expected",
    "An array was expected",
    "Unknown failure",
    "An exception is pending",
    "The async work item was cancelled",
    "napi_escape_handle already called on scope",
    "Invalid handle scope usage",
    "Invalid callback scope usage",
    "Thread-safe function queue is full",
    "Thread-safe function handle is closing",
    "A bigint was expected",
    "A date was expected",
    "An arraybuffer was expected",
    "A detachable arraybuffer was expected",
    "Main thread would deadlock",
    "External buffers are not allowed",
    "Cannot run JavaScript",
};

using ErrorType = Value (*)(v8::Local<v8::String> message, Value options);

napi_status create(napi_env env, ErrorType type, napi_value code, napi_value message,
                   napi_value* result) {
  return plain(env, message && result, [&] {
    if (!local(message)->IsString() || (code && !local(code)->IsString()))
      return napi_string_expected;
    const auto error = type(local<v8::String>(message), {}).As<v8::Object>();
    if (code) {
      const auto key = v8::String::NewFromUtf8Literal(env->isolate, "code");
      // It fails only while the realm is ending, when addons treat a failure here as fatal.
      std::ignore = error->CreateDataProperty(env->context(), key, local(code));
    }
    return put(result, error);
  });
}

napi_status raise(napi_env env, ErrorType type, const char* code, const char* message) {
  return plain(env, message, [&] {
    napi_value code_text = nullptr;
    napi_value message_text = nullptr;
    napi_value error = nullptr;
    if (code) GYRE_NAPI_TRY(napi_create_string_utf8(env, code, NAPI_AUTO_LENGTH, &code_text));
    GYRE_NAPI_TRY(napi_create_string_utf8(env, message, NAPI_AUTO_LENGTH, &message_text));
    GYRE_NAPI_TRY(create(env, type, code_text, message_text, &error));
    return napi_throw(env, error);
  });
}

// For printf, to which a negative precision means the whole string.
int precision(size_t length) { return length == NAPI_AUTO_LENGTH ? -1 : static_cast<int>(length); }

}  // namespace

napi_status napi_get_last_error_info(napi_env env, const napi_extended_error_info** result) {
  if (!env) return napi_invalid_arg;
  if (!result) return env->status = napi_invalid_arg;
  env->error_info = {.error_message = kMessages[env->status], .error_code = env->status};
  return put(result, &env->error_info);
}

napi_status napi_create_error(napi_env env, napi_value code, napi_value text, napi_value* result) {
  return create(env, v8::Exception::Error, code, text, result);
}

napi_status napi_create_type_error(napi_env env, napi_value code, napi_value text,
                                   napi_value* result) {
  return create(env, v8::Exception::TypeError, code, text, result);
}

napi_status napi_create_range_error(napi_env env, napi_value code, napi_value text,
                                    napi_value* result) {
  return create(env, v8::Exception::RangeError, code, text, result);
}

napi_status node_api_create_syntax_error(napi_env env, napi_value code, napi_value text,
                                         napi_value* result) {
  return create(env, v8::Exception::SyntaxError, code, text, result);
}

napi_status napi_is_error(napi_env env, napi_value value, bool* result) {
  return test(env, value, &v8::Value::IsNativeError, result);
}

napi_status napi_throw(napi_env env, napi_value error) {
  return plain(env, error, [&] {
    if (!env->exception.IsEmpty()) return napi_pending_exception;
    env->exception.Reset(env->isolate, local(error));
    return napi_ok;
  });
}

napi_status napi_throw_error(napi_env env, const char* code, const char* message) {
  return raise(env, v8::Exception::Error, code, message);
}

napi_status napi_throw_type_error(napi_env env, const char* code, const char* message) {
  return raise(env, v8::Exception::TypeError, code, message);
}

napi_status napi_throw_range_error(napi_env env, const char* code, const char* message) {
  return raise(env, v8::Exception::RangeError, code, message);
}

napi_status node_api_throw_syntax_error(napi_env env, const char* code, const char* message) {
  return raise(env, v8::Exception::SyntaxError, code, message);
}

napi_status napi_is_exception_pending(napi_env env, bool* result) {
  return plain(env, result, [&] { return put(result, !env->exception.IsEmpty()); });
}

napi_status napi_get_and_clear_last_exception(napi_env env, napi_value* result) {
  return plain(env, result, [&] {
    if (env->exception.IsEmpty()) return put(result, v8::Undefined(env->isolate));
    return put(result, env->exception.Pass().Get(env->isolate));
  });
}

void napi_fatal_error(const char* location, size_t location_length, const char* message,
                      size_t message_length) {
  std::fprintf(stderr, "FATAL ERROR: %.*s %.*s\n", precision(location_length),
               location ? location : "", precision(message_length), message ? message : "");
  std::abort();
}
