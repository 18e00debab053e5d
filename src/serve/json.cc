#include "serve/json.h"

#include <unicode/utf8.h>

#include <cstdint>
#include <format>

namespace gyre::serve {

std::string json_string(std::string_view text) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  std::string json = "\"";
  for (size_t next = 0; next < text.size();) {
    const size_t start = next;
    UChar32 character = 0;
    // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): it is about the inside of ICU's macro.
    U8_NEXT(bytes, next, text.size(), character);
    if (character < 0) {
      json += "\\ufffd";
    } else if (character == '\n') {
      json += "\\n";
    } else if (character < ' ') {
      json += std::format("\\u{:04x}", character);
    } else {
      if (character == '"' || character == '\\') json += '\\';
      json += text.substr(start, next - start);
    }
  }
  return json + '"';
}

}  // namespace gyre::serve
