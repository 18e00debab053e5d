#pragma once

#include <string_view>

namespace gyre::runtime {

std::string_view version();

// The release of Node whose API gyre follows. Packages read it from process.version.
constexpr std::string_view kNodeApiVersion = "26.10.0";
// The newest version of Node-API, the interface of native addons, that gyre has in full.
constexpr int kAddonApiVersion = 10;
// Of V8's and Node's C++ interface, which other addons are compiled for: NODE_MODULE_VERSION.
constexpr int kAddonAbiVersion = 147;

}  // namespace gyre::runtime
