#pragma once

// --run.

#include <span>
#include <string>

#include "base/result.h"

namespace gyre::cli {

// Replaces this process with a shell that runs one of the "scripts" of the nearest package.json, so
// signals and the exit status are the script's own. Returns only if it fails.
Result<void> run_script(const std::string& name, std::span<const std::string> arguments,
                        std::span<char* const> environment);

}  // namespace gyre::cli
