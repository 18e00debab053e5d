#pragma once

#include <optional>

#include "base/bytes.h"

namespace gyre::text {

// Where `needle`, which is not empty, first or last starts at a multiple of `step`.
std::optional<size_t> find_first(Bytes haystack, Bytes needle, size_t step);
std::optional<size_t> find_last(Bytes haystack, Bytes needle, size_t step);

}  // namespace gyre::text
