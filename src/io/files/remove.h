#pragma once

#include <cstdint>

#include "base/path.h"
#include "base/result.h"

namespace gyre::io::files {

// Removes a file, or with `recursive` a whole tree. It follows no symbolic link, even one put in a
// subdirectory's place meanwhile. With `force`, a missing path is no error. A failure that may
// pass is retried, each time after `retry_delay_ms` more than the last.
Result<void> remove(const Path& path, bool recursive, bool force, uint32_t retries,
                    uint32_t retry_delay_ms);

}  // namespace gyre::io::files
