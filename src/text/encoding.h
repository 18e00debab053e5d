#pragma once

// Between the characters of a JavaScript string and bytes, as Buffer does it.

#include <string_view>
#include <variant>

#include "base/bytes.h"

namespace gyre::text {

enum class Encoding {
  kUtf8,
  kLatin1,
  kAscii,
  kUtf16le,
  kHex,
  kBase64,
  kBase64Url,
  kLast = kBase64Url
};

// Latin-1 or UTF-16, the two ways in which V8 stores a string.
using Chars = std::variant<std::string_view, std::u16string_view>;

inline size_t length(const Chars& chars) {
  return std::visit([](auto view) { return view.size(); }, chars);
}

// Exact, but for hex and base64 with stray characters, where it is a bound.
size_t byte_length(const Chars& chars, Encoding encoding);

// Writes as many whole characters as fit, and returns the count of bytes. In UTF-8 a lone surrogate
// becomes U+FFFD. Hex ends at the first stray character; base64 skips them, and ends at "=".
size_t to_bytes(const Chars& chars, Encoding encoding, MutableBytes into);
void append_bytes(const Chars& chars, Encoding encoding, ByteBuffer& to);

// `chars` points into `storage` or, if that is empty, into the bytes that were decoded.
struct Decoded {
  Chars chars;
  ByteBuffer storage;
};

// The fewest characters that this many bytes can give.
size_t min_length(size_t byte_count, Encoding encoding);
// Takes under 2 GiB. Malformed UTF-8 becomes U+FFFD.
Decoded from_bytes(Bytes bytes, Encoding encoding);

bool is_ascii(Bytes bytes);
bool is_utf8(Bytes bytes);
size_t utf16_length(Bytes valid_utf8);

// What atob() accepts: the forgiving-base64 of the Infra standard.
enum class Base64Fault { kNone, kBadCharacter, kBadLength };
Base64Fault decode_strict_base64(const Chars& chars, ByteBuffer& to);

}  // namespace gyre::text
