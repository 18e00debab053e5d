#pragma once

// Between strings and bytes, in any of Buffer's encodings.

#include <v8-primitive.h>

#include "base/result.h"
#include "text/encoding.h"

namespace gyre::engine {

// A string's characters in place. Nothing may touch V8's heap while this lives.
class StringChars {
 public:
  StringChars(v8::Isolate* isolate, v8::Local<v8::String> string) : view_(isolate, string) {}

  text::Chars get() const {
    const size_t length = view_.length();
    if (view_.is_one_byte()) return as_text({view_.data8(), length});
    return std::u16string_view(reinterpret_cast<const char16_t*>(view_.data16()), length);
  }

 private:
  v8::String::ValueView view_;
};

// Both fail when the string would be longer than V8 allows.
Result<v8::Local<v8::String>> new_string(v8::Isolate* isolate, const text::Decoded& decoded);
Result<v8::Local<v8::String>> decode(v8::Isolate* isolate, Bytes bytes, text::Encoding encoding);

// Appends the string's bytes.
void encode(v8::Isolate* isolate, v8::Local<v8::String> string, text::Encoding encoding,
            ByteBuffer& to);

}  // namespace gyre::engine
