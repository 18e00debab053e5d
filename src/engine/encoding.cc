#include "engine/encoding.h"

#include "engine/strings.h"

namespace gyre::engine {
namespace {

v8::MaybeLocal<v8::String> make(v8::Isolate* isolate, std::string_view chars) {
  return v8::String::NewFromOneByte(isolate, as_bytes(chars).data(), v8::NewStringType::kNormal,
                                    chars.size());
}

v8::MaybeLocal<v8::String> make(v8::Isolate* isolate, std::u16string_view chars) {
  return v8::String::NewFromTwoByte(isolate, reinterpret_cast<const uint16_t*>(chars.data()),
                                    v8::NewStringType::kNormal, chars.size());
}

}  // namespace

Result<v8::Local<v8::String>> new_string(v8::Isolate* isolate, const text::Decoded& decoded) {
  if (text::length(decoded.chars) > v8::String::kMaxLength) return string_too_long();
  const auto make_string = [&](auto chars) { return make(isolate, chars); };
  return std::visit(make_string, decoded.chars).ToLocalChecked();
}

Result<v8::Local<v8::String>> decode(v8::Isolate* isolate, Bytes bytes, text::Encoding encoding) {
  if (text::min_length(bytes.size(), encoding) > v8::String::kMaxLength) return string_too_long();
  return new_string(isolate, text::from_bytes(bytes, encoding));
}

void encode(v8::Isolate* isolate, v8::Local<v8::String> string, text::Encoding encoding,
            ByteBuffer& to) {
  text::append_bytes(StringChars(isolate, string).get(), encoding, to);
}

}  // namespace gyre::engine
