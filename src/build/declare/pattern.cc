#include "pattern.h"

#include <algorithm>
#include <stdexcept>

#include "http/syntax.h"

namespace gyre::declare {
namespace {

using http::trim_blanks;

// The size of the text if there is none.
size_t find_outside_brackets(std::string_view text, char wanted) {
  int depth = 0;
  for (size_t at = 0; at < text.size(); at++) {
    if (depth == 0 && text[at] == wanted) return at;
    const bool is_arrow =
        text.substr(0, at + 1).ends_with("=>") || text.substr(0, at + 1).ends_with("->");
    if (std::string_view("([{<").contains(text[at])) depth++;
    if (std::string_view(")]}>").contains(text[at]) && !is_arrow) depth--;
  }
  return text.size();
}

// Takes a list in these brackets off the front of `rest`, if it starts with one.
std::vector<Pattern> take_list(std::string_view& rest, char open, char close) {
  if (!rest.starts_with(open)) return {};
  const size_t end = 1 + find_outside_brackets(rest.substr(1), close);
  if (end == rest.size()) throw std::runtime_error(std::string("a ") + close + " is missing");
  std::vector<Pattern> list;
  for (const std::string& item : split_outside_brackets(rest.substr(1, end - 1), ','))
    list.push_back(Pattern::parse(item));
  rest = trim_blanks(rest.substr(end + 1));
  return list;
}

bool take(std::string_view& rest, std::string_view prefix) {
  if (!rest.starts_with(prefix)) return false;
  rest = trim_blanks(rest.substr(prefix.size()));
  return true;
}

}  // namespace

Pattern Pattern::parse(std::string_view label) {
  Pattern pattern;
  pattern.name = label.substr(0, label.find_first_of("([:?"));
  std::string_view rest = label.substr(pattern.name.size());
  pattern.omissible = take(rest, "?");
  pattern.arguments = take_list(rest, '(', ')');
  take(rest, "->");
  pattern.elements = take_list(rest, '[', ']');
  if (take(rest, ":")) {
    pattern.narrowed = rest;
  } else if (!rest.empty()) {
    throw std::runtime_error("cannot read \"" + std::string(rest) + "\"");
  }
  return pattern;
}

std::vector<std::string> split_outside_brackets(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  while (!trim_blanks(text).empty()) {
    const size_t end = find_outside_brackets(text, separator);
    pieces.emplace_back(trim_blanks(text.substr(0, end)));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

}  // namespace gyre::declare
