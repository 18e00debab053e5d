#pragma once

// The crypto layer's types, for bindings.

#include "crypto/error.h"
#include "crypto/secure_bytes.h"
#include "engine/binding.h"

namespace gyre::engine {

// An error with `library`, `reason` and `opensslErrorStack`.
template <>
struct ToJs<crypto::OpenSslError> {
  static MaybeValue convert(v8::Isolate* isolate, const crypto::OpenSslError& error);
};

void throw_openssl_error(v8::Isolate* isolate, const crypto::OpenSslError& error);

template <class T>
struct ToJs<crypto::Outcome<T>> {
  static MaybeValue convert(v8::Isolate* isolate, crypto::Outcome<T> outcome) {
    if (!outcome) {
      throw_openssl_error(isolate, outcome.error());
      return {};
    }
    if constexpr (std::is_void_v<T>) {
      return v8::Undefined(isolate);
    } else {
      return to_js(isolate, *std::move(outcome));
    }
  }
};

// From bytes, a string as UTF-8, or the handle of a secret key, which is a wrapped SecureBytes.
template <>
struct FromJs<crypto::SecureBytes> {
  static std::optional<crypto::SecureBytes> convert(v8::Isolate* isolate, Value value);
};

}  // namespace gyre::engine
