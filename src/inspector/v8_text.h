#pragma once

// Between UTF-8 and the strings of V8's inspector.

#include <string>

#include "inspector/v8_interface.h"
#include "text/encoding.h"

namespace gyre::inspector {

// For ASCII, and for protocol messages, which V8 reads as UTF-8.
inline v8_inspector::StringView byte_view(std::string_view bytes) {
  return {true, bytes.size(), bytes.data()};
}

// The view borrows from `decoded`.
inline v8_inspector::StringView view_of(const text::Decoded& decoded) {
  return std::visit(
      []<class Char>(std::basic_string_view<Char> chars) {
        return v8_inspector::StringView{sizeof(Char) == 1, chars.size(), chars.data()};
      },
      decoded.chars);
}

inline text::Decoded decode(std::string_view utf8) {
  return text::from_bytes(as_bytes(utf8), text::Encoding::kUtf8);
}

inline std::string to_utf8(v8_inspector::StringView view) {
  const text::Chars chars =
      view.is_8bit
          ? text::Chars(std::string_view(static_cast<const char*>(view.characters), view.length))
          : std::u16string_view(static_cast<const char16_t*>(view.characters), view.length);
  std::string utf8(text::byte_length(chars, text::Encoding::kUtf8), '\0');
  text::to_bytes(chars, text::Encoding::kUtf8,
                 {reinterpret_cast<uint8_t*>(utf8.data()), utf8.size()});
  return utf8;
}

}  // namespace gyre::inspector
