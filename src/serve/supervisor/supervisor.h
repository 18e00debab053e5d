#pragma once

#include "base/result.h"
#include "serve/settings.h"
#include "serve/supervisor/release.h"

namespace gyre::serve {

// Runs `program` in settings.loops processes until they are done or a signal ends them. Returns the
// exit status.
Result<int> supervise(const Settings& settings, const Program& program);

}  // namespace gyre::serve
