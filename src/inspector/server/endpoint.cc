#include "inspector/server/endpoint.h"

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "http/syntax.h"

namespace gyre::inspector {

bool Endpoint::update(std::string_view text) {
  std::string_view name = text;
  std::optional<std::string_view> digits;
  if (std::ranges::all_of(text, http::is_digit)) {
    name = {};
    digits = text;
  } else if (const size_t colon = text.rfind(':'); colon != text.npos && !text.ends_with(']')) {
    name = text.substr(0, colon);
    digits = text.substr(colon + 1);
  }
  if (name.starts_with('[') && name.ends_with(']')) {
    name = name.substr(1, name.size() - 2);
  } else if (name.contains(':')) {
    return false;
  }
  if (digits) {
    uint16_t number = 0;
    const char* end = digits->data() + digits->size();
    if (std::from_chars(digits->data(), end, number) != std::from_chars_result{end, {}})
      return false;
    port = number;
  }
  if (!name.empty()) host = name;
  return true;
}

std::string Endpoint::text() const {
  return (host.contains(':') ? "[" + host + "]" : host) + ":" + std::to_string(port);
}

}  // namespace gyre::inspector
