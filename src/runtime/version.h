#pragma once

#include <string_view>

namespace gyre::runtime {

std::string_view version();

// The release of Node whose API gyre follows. Packages read it from process.version.
constexpr std::string_view kNodeApiVersion = "26.10.0";

}  // namespace gyre::runtime
