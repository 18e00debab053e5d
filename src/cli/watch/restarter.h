#pragma once

#include "cli/watch/settings.h"

namespace gyre::cli {

// --watch: runs a program, and again after each change, until a signal says to stop. Nothing that
// it started is then left running. Returns the exit status.
Result<int> run_with_restarts(const WatchSettings& settings);

}  // namespace gyre::cli
