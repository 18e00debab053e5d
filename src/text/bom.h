#pragma once

#include <string_view>

namespace gyre::text {

// Drops the byte order mark that some editors put before UTF-8.
constexpr std::string_view without_bom(std::string_view text) {
  constexpr std::string_view kBom = "\xEF\xBB\xBF";
  return text.starts_with(kBom) ? text.substr(kBom.size()) : text;
}

}  // namespace gyre::text
