#pragma once

#include <functional>
#include <random>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "base/check.h"

// Defines a fuzzer's entry point. A property that does not hold is a GYRE_CHECK that fails.
#define GYRE_FUZZER(function)                                               \
  extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) { \
    function(gyre::as_text({data, size}));                                  \
    return 0;                                                               \
  }

namespace gyre::fuzz {

// Each is an allocation of its own, so that reading past its end is caught.
using Pieces = std::vector<std::vector<uint8_t>>;

// The input decides where it is cut, so a failure repeats.
inline Pieces cut(std::string_view input, size_t longest) {
  std::minstd_rand random(std::hash<std::string_view>()(input));
  Pieces pieces;
  while (!input.empty()) {
    const std::string_view piece = input.substr(0, 1 + random() % longest);
    pieces.emplace_back(piece.begin(), piece.end());
    input.remove_prefix(piece.size());
  }
  return pieces;
}

inline Pieces whole(std::string_view input) { return {{input.begin(), input.end()}}; }

// Removes a line from `text`, and returns it.
inline std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

}  // namespace gyre::fuzz
