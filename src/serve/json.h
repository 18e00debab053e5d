#pragma once

#include <string>
#include <string_view>

namespace gyre::serve {

// `text` as a JSON string, with its quotes. A byte that is not part of a UTF-8 character, as in a
// request's path or in text that was cut to fit, becomes U+FFFD.
std::string json_string(std::string_view text);

// What `describe` makes of each item, with commas between them and no brackets.
std::string json_items(auto&& items, auto describe) {
  std::string json;
  for (const auto& item : items) {
    if (!json.empty()) json += ',';
    json += describe(item);
  }
  return json;
}

}  // namespace gyre::serve
