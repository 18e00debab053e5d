#pragma once

#include <filesystem>

#include "base/result.h"

namespace gyre::serve {

// The file from which to start a loop that works in `directory`. It is always the supervisor's own
// build of gyre, because the two share structs. The first call notes where gyre is installed.
Result<std::filesystem::path> executable_for_loop(const std::filesystem::path& directory);

}  // namespace gyre::serve
