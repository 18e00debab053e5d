#include "text/env_file.h"

#include <algorithm>

#include "text/bom.h"

namespace gyre::text {
namespace {

constexpr std::string_view kBlanks = " \t";

std::string_view skip_blanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(kBlanks), text.size()));
}

std::string_view trim(std::string_view text) {
  return skip_blanks(text.substr(0, text.find_last_not_of(kBlanks) + 1));
}

// Removes a line from `rest`, and returns it.
std::string_view take_line(std::string_view& rest) {
  const std::string_view line = rest.substr(0, rest.find('\n'));
  rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  return line;
}

std::string expand_newlines(std::string_view text) {
  std::string expanded;
  for (size_t at; (at = text.find("\\n")) != std::string_view::npos; text.remove_prefix(at + 2)) {
    expanded.append(text.substr(0, at)).push_back('\n');
  }
  return expanded.append(text);
}

// Removes a value, which quotes let span lines, and the rest of its last line.
std::string take_value(std::string_view& rest) {
  if (rest.empty() || !std::string_view("\"'`").contains(rest.front())) {
    const std::string_view line = take_line(rest);
    return std::string(trim(line.substr(0, line.find('#'))));
  }
  const char quote = rest.front();
  const size_t close = rest.find(quote, 1);
  if (close == std::string_view::npos) return std::string(take_line(rest));
  const std::string_view value = rest.substr(1, close - 1);
  rest.remove_prefix(close);
  take_line(rest);
  return quote == '"' ? expand_newlines(value) : std::string(value);
}

}  // namespace

std::vector<std::pair<std::string, std::string>> parse_env_file(std::string_view file) {
  std::string text(without_bom(file));
  // Lines may end in CRLF or in CR alone.
  if (!text.contains('\n')) std::ranges::replace(text, '\r', '\n');
  std::erase(text, '\r');
  std::vector<std::pair<std::string, std::string>> pairs;
  for (std::string_view rest = text; !rest.empty();) {
    const size_t end = rest.find_first_of("=\n");
    if (end == std::string_view::npos) break;
    std::string_view name = trim(rest.substr(0, end));
    if (rest[end] != '=' || name.empty() || name.starts_with('#')) {
      take_line(rest);
      continue;
    }
    if (constexpr std::string_view kExport = "export "; name.starts_with(kExport)) {
      name = skip_blanks(name.substr(kExport.size()));
    }
    rest = skip_blanks(rest.substr(end + 1));
    pairs.emplace_back(name, take_value(rest));
  }
  return pairs;
}

}  // namespace gyre::text
