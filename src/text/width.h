#pragma once

#include <cstddef>
#include <string_view>

namespace gyre::text {

// How many terminal columns the text takes.
size_t display_width(std::string_view utf8);

}  // namespace gyre::text
