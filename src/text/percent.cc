#include "text/percent.h"

#include <array>

#include "text/hex.h"

namespace gyre::text {
namespace {

constexpr std::array<bool, 256> alphanumerics_and(std::string_view others) {
  std::array<bool, 256> set{};
  for (char letter = 'a'; letter <= 'z'; letter++) set[letter] = set[letter - 'a' + 'A'] = true;
  for (char digit = '0'; digit <= '9'; digit++) set[digit] = true;
  for (const char other : others) set[other] = true;
  return set;
}

constexpr std::array kUnescaped = {alphanumerics_and("*-._"),
                                   alphanumerics_and("!$&'()*+,-./:;=@_")};

}  // namespace

bool needs_percent_encoding(std::string_view text, PercentSet set) {
  const auto& unescaped = kUnescaped[std::to_underlying(set)];
  return !std::ranges::all_of(text, [&](uint8_t byte) { return unescaped[byte]; });
}

ByteBuffer percent_encode(std::string_view text, PercentSet set) {
  const auto& unescaped = kUnescaped[std::to_underlying(set)];
  ByteBuffer encoded;
  uint8_t* out = encoded.reserve(text.size() * 3).data();
  for (const uint8_t byte : text) {
    if (unescaped[byte]) {
      *out++ = byte;
    } else if (byte == ' ' && set == PercentSet::kForm) {
      *out++ = '+';
    } else {
      *out++ = '%';
      *out++ = kUpperHexDigits[byte >> 4];
      *out++ = kUpperHexDigits[byte & 15];
    }
  }
  encoded.commit(out - encoded.data());
  return encoded;
}

ByteBuffer percent_decode(std::string_view text, bool plus_is_space) {
  ByteBuffer decoded;
  uint8_t* out = decoded.reserve(text.size()).data();
  for (size_t i = 0; i < text.size(); i++) {
    const int escaped =
        text[i] == '%' && i + 2 < text.size() ? hex_byte(text[i + 1], text[i + 2]) : -1;
    if (escaped >= 0) {
      *out++ = escaped;
      i += 2;
    } else {
      *out++ = text[i] == '+' && plus_is_space ? ' ' : text[i];
    }
  }
  decoded.commit(out - decoded.data());
  return decoded;
}

}  // namespace gyre::text
