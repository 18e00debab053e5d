#pragma once

// The flags for serving under load.

#include "base/result.h"
#include "runtime/launch.h"
#include "serve/settings.h"

namespace gyre::cli {

Result<serve::Settings> serving_settings(const runtime::Launch& launch);

// Before any thread starts.
Result<void> apply_log_format(const runtime::Launch& launch);

// Reads "[HOST:]PORT", the value of `flag`. With no host, it is on loopback.
Result<io::Address> parse_endpoint(std::string_view flag, std::string_view value);

}  // namespace gyre::cli
