#pragma once

// gyre stands in for Node through a link named "node". `program` is argv[0].

#include <string>

#include "base/result.h"

namespace gyre::io {

bool runs_as_node(const std::string& program);

// process.execPath. Tools run it to ask for Node's version, and look for `node` in its folder, so
// it is the link if gyre was started by one.
Result<std::string> own_path(const std::string& program);

}  // namespace gyre::io
