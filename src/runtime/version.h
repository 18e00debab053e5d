#pragma once

#include <string_view>

namespace gyre::runtime {

std::string_view version();

// The release of Node whose API gyre follows. Packages read it from process.version.
constexpr std::string_view kNodeApiVersion = "26.10.0";
// The newest version of Node-API, the interface of native addons, that gyre has in full.
constexpr int kAddonApiVersion = 10;

}  // namespace gyre::runtime
