#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace gyre::text {

inline constexpr std::string_view kHexDigits = "0123456789abcdef";
inline constexpr std::string_view kUpperHexDigits = "0123456789ABCDEF";

// Negative for what is not a digit.
inline constexpr auto kHexValues = [] {
  std::array<int16_t, 256> values{};
  values.fill(-256);
  for (int16_t value = 0; value < 16; value++)
    values[kHexDigits[value]] = values[kUpperHexDigits[value]] = value;
  return values;
}();

// Negative unless both are digits.
inline int hex_byte(uint8_t high, uint8_t low) { return kHexValues[high] * 16 + kHexValues[low]; }

}  // namespace gyre::text
