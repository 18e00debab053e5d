#pragma once

// Small pieces for reading the text of flags, commands and metrics.

#include <charconv>
#include <limits>
#include <optional>
#include <string_view>

namespace gyre::serve {

// Removes and returns what comes before the first `separator`, which is dropped, or else all.
inline std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), taken.size() + 1));
  return taken;
}

// Nothing unless all of `text` is a number within the bounds.
template <class Number>
std::optional<Number> parse_number(std::string_view text, Number least = 0,
                                   Number most = std::numeric_limits<Number>::max()) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  const bool fits = error == std::errc() && end == text.end() && number >= least && number <= most;
  return fits ? std::optional(number) : std::nullopt;
}

}  // namespace gyre::serve
