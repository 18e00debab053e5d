#pragma once

// Blocking calls that read and change what a file system knows about a file.

#include <uv.h>

#include "base/path.h"
#include "base/result.h"

namespace gyre::io::files {

// With `may_be_missing`, a path that leads nowhere gives nothing instead of an error.
Result<std::optional<uv_stat_t>> stat(const Path& path, bool may_be_missing);
Result<std::optional<uv_stat_t>> lstat(const Path& path, bool may_be_missing);
Result<uv_stat_t> fstat(int fd);

struct Volume {
  uint64_t type, block_size, fragment_size, blocks, free_blocks, available_blocks, files,
      free_files;
};
Result<Volume> statfs(const Path& path);

bool exists(const Path& path);
Result<void> access(const Path& path, int mode);

Result<void> chmod(const Path& path, mode_t mode);
Result<void> fchmod(int fd, mode_t mode);

// An id of -1 stays as it is.
Result<void> chown(const Path& path, int64_t user, int64_t group);
Result<void> lchown(const Path& path, int64_t user, int64_t group);
Result<void> fchown(int fd, int64_t user, int64_t group);

// In seconds since the epoch.
Result<void> utimes(const Path& path, double accessed, double modified);
Result<void> lutimes(const Path& path, double accessed, double modified);
Result<void> futimes(int fd, double accessed, double modified);

}  // namespace gyre::io::files
