#include "engine/encoding.h"

#include "engine/strings.h"

namespace gyre::engine {

Result<v8::Local<v8::String>> new_string(v8::Isolate* isolate, const text::Decoded& decoded) {
  if (const auto* narrow = std::get_if<std::string_view>(&decoded.chars))
    return new_latin1_string(isolate, as_bytes(*narrow));
  const auto wide = std::get<std::u16string_view>(decoded.chars);
  if (wide.size() > v8::String::kMaxLength) return string_too_long();
  return v8::String::NewFromTwoByte(isolate, reinterpret_cast<const uint16_t*>(wide.data()),
                                    v8::NewStringType::kNormal, wide.size())
      .ToLocalChecked();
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
