#pragma once

// The crypto layer's types, for bindings.

#include "crypto/error.h"
#include "crypto/secure_bytes.h"
#include "engine/binding.h"

namespace gyre::engine {

// An error with `library`, `reason` and `opensslErrorStack`.
template <>
struct ToJs<crypto::OpenSslError> {
  static constexpr auto kType = "Error";

  static MaybeValue convert(v8::Isolate* isolate, const crypto::OpenSslError& error);
  static void throw_it(v8::Isolate* isolate, const crypto::OpenSslError& error);
};

// From bytes, a string as UTF-8, or the handle of a secret key, which is a wrapped SecureBytes.
template <>
struct FromJs<crypto::SecureBytes>
    : MadeOf<FromJs, JsType::Form::kUnion, Bytes, std::string, crypto::SecureBytes*> {
  static std::optional<crypto::SecureBytes> convert(v8::Isolate* isolate, Value value);
};

}  // namespace gyre::engine
