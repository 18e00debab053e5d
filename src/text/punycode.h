#pragma once

// RFC 3492, for one label.

#include <cstdint>
#include <string>
#include <vector>

#include "base/result.h"

namespace gyre::text {

Result<std::string> punycode_encode(const std::vector<uint32_t>& code_points);
Result<std::vector<uint32_t>> punycode_decode(std::string_view encoded);

}  // namespace gyre::text
