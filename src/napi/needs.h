#pragma once

#include <string>

#include "base/result.h"

namespace gyre::napi {

// What an addon uses that gyre keeps up only for those that do, since scripts pay for it.
struct Needs {
  bool async_ids = false;
  bool async_context = false;
};

// Reads the addon's imports, and runs none of its code. It fails, naming the first, if the addon
// needs something of Node's or V8's C++ interface that gyre does not have.
Result<Needs> examine(const std::string& path);

Failure cannot_load(std::string message);

}  // namespace gyre::napi
