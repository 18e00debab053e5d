#include "engine/strings.h"

#include "engine/encoding.h"

namespace gyre::engine {

Failure string_too_long() {
  static_assert(v8::String::kMaxLength == 0x1fffffe8);
  return fail("ERR_STRING_TOO_LONG", "Cannot create a string longer than 0x1fffffe8 characters");
}

Result<v8::Local<v8::String>> new_string(v8::Isolate* isolate, std::string_view utf8) {
  return decode(isolate, as_bytes(utf8), text::Encoding::kUtf8);
}

Result<v8::Local<v8::String>> new_latin1_string(v8::Isolate* isolate, Bytes latin1) {
  if (latin1.size() > v8::String::kMaxLength) return string_too_long();
  return v8::String::NewFromOneByte(isolate, latin1.data(), v8::NewStringType::kNormal,
                                    latin1.size())
      .ToLocalChecked();
}

v8::Local<v8::String> new_name(v8::Isolate* isolate, std::string_view utf8) {
  return v8::String::NewFromUtf8(isolate, utf8.data(), v8::NewStringType::kInternalized,
                                 utf8.size())
      .ToLocalChecked();
}

std::string to_utf8(v8::Isolate* isolate, v8::Local<v8::String> string) {
  const StringChars held(isolate, string);
  const text::Chars chars = held.get();
  const auto* narrow = std::get_if<std::string_view>(&chars);
  if (narrow && text::is_ascii(as_bytes(*narrow))) return std::string(*narrow);
  std::string utf8;
  const size_t size = text::byte_length(chars, text::Encoding::kUtf8);
  utf8.resize_and_overwrite(size, [&](char* data, size_t) {
    return text::to_bytes(chars, text::Encoding::kUtf8, {reinterpret_cast<uint8_t*>(data), size});
  });
  return utf8;
}

void append_utf8(v8::Isolate* isolate, v8::Local<v8::String> string, ByteBuffer& to) {
  encode(isolate, string, text::Encoding::kUtf8, to);
}

void append_latin1(v8::Isolate* isolate, v8::Local<v8::String> string, ByteBuffer& to) {
  const size_t length = string->Length();
  if (length == 0) return;
  string->WriteOneByteV2(isolate, 0, length, to.reserve(length).data());
  to.commit(length);
}

}  // namespace gyre::engine
