// Buffers, and turning bytes into strings and back.

#include "napi/env.h"
// After env.h, which picks the version of Node-API that these declare.
#include <node_buffer.h>
#include <strings.h>

#include "engine/buffers.h"
#include "engine/encoding.h"
#include "engine/exception.h"
#include "engine/strings.h"
#include "napi/cxx/environment.h"

using namespace gyre;
using engine::MaybeValue, engine::Value;

namespace node {
namespace {

using MaybeBuffer = v8::MaybeLocal<v8::Object>;

text::Encoding text_encoding(encoding given) {
  using enum text::Encoding;
  switch (given) {
    case ASCII:
      return kAscii;
    case BASE64:
      return kBase64;
    case BASE64URL:
      return kBase64Url;
    case UCS2:
      return kUtf16le;
    case LATIN1:
      return kLatin1;
    case HEX:
      return kHex;
    default:
      return kUtf8;
  }
}

// Makes a Buffer with a function of Node-API, and throws if that fails.
template <class Make>
MaybeBuffer make_buffer(v8::Isolate* isolate, size_t size, const Make& make) {
  const Environment* env = Environment::of(isolate);
  if (!env) {
    engine::throw_error(isolate, fail("ERR_BUFFER_CONTEXT_NOT_AVAILABLE",
                                      "Buffer is not available for the current Context")
                                     .error());
    return {};
  }
  if (size > Buffer::kMaxLength) {
    engine::throw_error(
        isolate, fail_range("ERR_BUFFER_TOO_LARGE", "Cannot create a Buffer that large").error());
    return {};
  }
  v8::EscapableHandleScope scope(isolate);
  napi_value buffer = nullptr;
  if (make(env->napi, &buffer) == napi_ok) return scope.Escape(napi::local<v8::Object>(buffer));
  env->napi->rethrow();
  return {};
}

// Memory that goes back to the addon when its Buffer is collected, or the realm ends.
struct Loan {
  static void end(napi_env, void* data, void* self) {
    const std::unique_ptr<Loan> loan(static_cast<Loan*>(self));
    loan->give_back(static_cast<char*>(data), loan->hint);
  }

  Buffer::FreeCallback give_back;
  void* hint;
};

MutableBytes bytes_at(const void* data, size_t size) {
  return {static_cast<uint8_t*>(const_cast<void*>(data)), size};
}

}  // namespace

bool Buffer::HasInstance(Value value) { return value->IsArrayBufferView(); }

bool Buffer::HasInstance(v8::Local<v8::Object> object) { return object->IsArrayBufferView(); }

char* Buffer::Data(Value value) {
  GYRE_CHECK(value->IsArrayBufferView());
  const auto view = value.As<v8::ArrayBufferView>();
  return static_cast<char*>(view->Buffer()->Data()) + view->ByteOffset();
}

char* Buffer::Data(v8::Local<v8::Object> object) { return Data(Value(object)); }

size_t Buffer::Length(Value value) {
  GYRE_CHECK(value->IsArrayBufferView());
  return value.As<v8::ArrayBufferView>()->ByteLength();
}

size_t Buffer::Length(v8::Local<v8::Object> object) { return Length(Value(object)); }

MaybeBuffer Buffer::Copy(v8::Isolate* isolate, const char* data, size_t size) {
  return make_buffer(isolate, size, [&](napi_env env, napi_value* result) {
    return napi_create_buffer_copy(env, size, data, nullptr, result);
  });
}

MaybeBuffer Buffer::New(v8::Isolate* isolate, size_t size) {
  return make_buffer(isolate, size, [&](napi_env env, napi_value* result) {
    return napi_create_buffer(env, size, nullptr, result);
  });
}

MaybeBuffer Buffer::New(v8::Isolate* isolate, v8::Local<v8::String> string, encoding how) {
  ByteBuffer bytes;
  engine::encode(isolate, string, text_encoding(how), bytes);
  const size_t size = bytes.size();
  const auto memory = engine::new_array_buffer(isolate, std::move(bytes));
  return New(isolate, memory, 0, size).FromMaybe(v8::Local<v8::Object>());
}

MaybeBuffer Buffer::New(v8::Isolate* isolate, char* data, size_t size, FreeCallback give_back,
                        void* hint) {
  auto* loan = new Loan{give_back, hint};
  bool lent = false;
  const MaybeBuffer buffer = make_buffer(isolate, size, [&](napi_env env, napi_value* result) {
    // It returns a failure only if it has not taken the memory.
    const napi_status status =
        napi_create_external_arraybuffer(env, data, size, Loan::end, loan, result);
    lent = status == napi_ok;
    if (!lent) return status;
    return data ? node_api_create_buffer_from_arraybuffer(env, *result, 0, size, result)
                : napi_create_buffer(env, 0, nullptr, result);
  });
  if (!lent) Loan::end(nullptr, data, loan);
  return buffer;
}

MaybeBuffer Buffer::New(v8::Isolate* isolate, char* data, size_t size) {
  CPointer<char, std::free> owned(data);
  return make_buffer(isolate, size, [&](napi_env env, napi_value* result) {
    const auto release = [](void* memory, size_t, void*) { std::free(memory); };
    const auto memory = v8::ArrayBuffer::New(
        isolate, v8::ArrayBuffer::NewBackingStore(owned.release(), size, release, nullptr));
    return node_api_create_buffer_from_arraybuffer(env, napi::handle(memory), 0, size, result);
  });
}

v8::MaybeLocal<v8::Uint8Array> Buffer::New(v8::Isolate* isolate, v8::Local<v8::ArrayBuffer> memory,
                                           size_t offset, size_t size) {
  MaybeBuffer buffer = make_buffer(isolate, size, [&](napi_env env, napi_value* result) {
    return node_api_create_buffer_from_arraybuffer(env, napi::handle(memory), offset, size, result);
  });
  if (buffer.IsEmpty()) return {};
  return buffer.ToLocalChecked().As<v8::Uint8Array>();
}

encoding ParseEncoding(v8::Isolate* isolate, Value value, encoding otherwise) {
  static constexpr std::pair<std::string_view, encoding> kNames[] = {
      {"utf8", UTF8},     {"utf-8", UTF8},    {"ucs2", UCS2},           {"ucs-2", UCS2},
      {"utf16le", UCS2},  {"utf-16le", UCS2}, {"latin1", LATIN1},       {"binary", LATIN1},
      {"buffer", BUFFER}, {"base64", BASE64}, {"base64url", BASE64URL}, {"ascii", ASCII},
      {"hex", HEX}};
  if (value.IsEmpty() || !value->IsString()) return otherwise;
  const std::string given = engine::to_utf8(isolate, value.As<v8::String>());
  for (const auto& [name, meant] : kNames) {
    if (given.size() == name.size() && strncasecmp(given.data(), name.data(), name.size()) == 0)
      return meant;
  }
  return otherwise;
}

MaybeValue TryEncode(v8::Isolate* isolate, const char* data, size_t size, encoding how) {
  if (how == BUFFER) return Buffer::Copy(isolate, data, size).FromMaybe(Value());
  const auto string = engine::decode(isolate, bytes_at(data, size), text_encoding(how));
  if (string) return *string;
  engine::throw_error(isolate, string.error());
  return {};
}

MaybeValue TryEncode(v8::Isolate* isolate, const uint16_t* units, size_t count) {
  return TryEncode(isolate, reinterpret_cast<const char*>(units), count * sizeof(*units), UCS2);
}

Value Encode(v8::Isolate* isolate, const char* data, size_t size, encoding how) {
  return TryEncode(isolate, data, size, how).ToLocalChecked();
}

Value Encode(v8::Isolate* isolate, const uint16_t* units, size_t count) {
  return TryEncode(isolate, units, count).ToLocalChecked();
}

ssize_t DecodeBytes(v8::Isolate* isolate, Value value, encoding how) {
  if (Buffer::HasInstance(value) && (how == BUFFER || how == LATIN1))
    return static_cast<ssize_t>(Buffer::Length(value));
  const v8::HandleScope scope(isolate);
  v8::Local<v8::String> string;
  if (!value->ToString(isolate->GetCurrentContext()).ToLocal(&string)) return -1;
  const engine::StringChars chars(isolate, string);
  return static_cast<ssize_t>(text::byte_length(chars.get(), text_encoding(how)));
}

ssize_t DecodeWrite(v8::Isolate* isolate, char* into, size_t room, Value value, encoding how) {
  const v8::HandleScope scope(isolate);
  if (Buffer::HasInstance(value) && (how == BUFFER || how == LATIN1))
    return static_cast<ssize_t>(value.As<v8::ArrayBufferView>()->CopyContents(into, room));
  v8::Local<v8::String> string;
  if (!value->ToString(isolate->GetCurrentContext()).ToLocal(&string)) return -1;
  const engine::StringChars chars(isolate, string);
  return static_cast<ssize_t>(
      text::to_bytes(chars.get(), text_encoding(how), bytes_at(into, room)));
}

}  // namespace node
