#pragma once

#include <string>

#include "base/result.h"
#include "io/net/address.h"

namespace gyre::serve {

// Asks the metrics server at `address` for its table.
Result<std::string> fetch_status(const io::Address& address);

}  // namespace gyre::serve
