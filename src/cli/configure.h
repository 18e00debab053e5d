#pragma once

#include <v8-isolate.h>

#include <span>
#include <string>

#include "base/result.h"
#include "runtime/launch.h"

namespace gyre::cli {

// Reads the command line, the env files that it names and the variables that hold flags. Sets the
// environment and V8's flags, so it comes before V8 or any thread starts.
Result<runtime::Launch> configure(std::span<const std::string> words);

// Sized for the memory that the process may use, which in a container is not the machine's.
// Loops share it equally.
Result<v8::ResourceConstraints> heap_limits(const runtime::Launch& launch);

}  // namespace gyre::cli
