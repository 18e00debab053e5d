#pragma once

#include "base/bytes.h"

namespace gyre::text {

// What may stay unescaped.
enum class PercentSet {
  kForm,  // application/x-www-form-urlencoded, where a space becomes "+".
  kFilePath,
  kLast = kFilePath,
};

bool needs_percent_encoding(std::string_view text, PercentSet set);
ByteBuffer percent_encode(std::string_view text, PercentSet set);
// A "%" without two hex digits stays as it is.
ByteBuffer percent_decode(std::string_view text, bool plus_is_space);

}  // namespace gyre::text
