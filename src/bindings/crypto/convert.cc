#include "bindings/crypto/convert.h"

#include "engine/encoding.h"
#include "engine/read_bytes.h"

namespace gyre::engine {

MaybeValue ToJs<crypto::OpenSslError>::convert(v8::Isolate* isolate,
                                               const crypto::OpenSslError& error) {
  const auto exception = to_exception(isolate, error).As<v8::Object>();
  const auto define = [&](std::string_view name, const auto& detail) {
    Value value;
    if (detail.empty() || !to_js(isolate, detail).ToLocal(&value)) return;
    std::ignore =
        exception->CreateDataProperty(isolate->GetCurrentContext(), new_name(isolate, name), value);
  };
  define("opensslErrorStack", error.stack);
  define("library", error.library);
  define("reason", error.reason);
  return exception;
}

void ToJs<crypto::OpenSslError>::throw_it(v8::Isolate* isolate, const crypto::OpenSslError& error) {
  if (error.type == Error::Type::kThrown) return;
  if (Value value; to_js(isolate, error).ToLocal(&value)) isolate->ThrowException(value);
}

std::optional<crypto::SecureBytes> FromJs<crypto::SecureBytes>::convert(v8::Isolate* isolate,
                                                                        Value value) {
  if (value->IsString()) {
    ByteBuffer utf8;
    encode(isolate, value.As<v8::String>(), text::Encoding::kUtf8, utf8);
    return crypto::SecureBytes(std::move(utf8));
  }
  if (const auto bytes = from_js<ReadBytes>(isolate, value))
    return crypto::SecureBytes(bytes->get());
  if (const auto key = from_js<crypto::SecureBytes*>(isolate, value))
    return crypto::SecureBytes((*key)->bytes());
  return std::nullopt;
}

}  // namespace gyre::engine
