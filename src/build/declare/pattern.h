#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gyre::declare {

// A label, taken apart. engine/binding.h has examples.
//
//   pattern = NAME ["?"] ["(" patterns ")"] [["->"] "[" patterns "]"] [":" TYPESCRIPT]
struct Pattern {
  static Pattern parse(std::string_view label);

  std::string name;
  bool omissible = false;
  std::vector<Pattern> arguments;
  std::vector<Pattern> elements;
  std::string narrowed;
  bool is_field = false;
  bool within_narrowed = false;  // A pattern around this one gives the type.
};

// Splits TypeScript at each `separator` that is outside all brackets, and trims the pieces.
std::vector<std::string> split_outside_brackets(std::string_view text, char separator);

}  // namespace gyre::declare
