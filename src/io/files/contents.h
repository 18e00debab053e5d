#pragma once

// Whole files, each in one blocking call.

#include <sys/types.h>

#include <variant>

#include "base/bytes.h"
#include "base/path.h"
#include "base/result.h"

namespace gyre::io::files {

// A descriptor is used from its offset and left open. A path is opened and closed.
using Target = std::variant<int, Path>;

// One byte that another thread sets to make the operation fail with ECANCELED.
using CancelFlag = std::optional<SharedMutableBytes>;

// Fails with ERR_FS_FILE_TOO_LARGE from 2 GiB on.
Result<ByteBuffer> read_file(const Target& target, int flags, const CancelFlag& cancel);
Result<void> write_file(const Target& target, Bytes bytes, int flags, mode_t mode,
                        const CancelFlag& cancel);
Result<void> truncate(const Path& path, int64_t size);
// `mode` is a set of UV_FS_COPYFILE_* flags.
Result<void> copy_file(const Path& from, const Path& to, int mode);

}  // namespace gyre::io::files
