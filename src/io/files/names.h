#pragma once

// Blocking calls that make, follow and remove names in the file system.

#include <sys/types.h>

#include "base/path.h"
#include "base/result.h"

namespace gyre::io::files {

Result<void> rename(const Path& from, const Path& to);
Result<void> link(const Path& existing, const Path& path);
Result<void> symlink(const Path& target, const Path& path);
Result<void> unlink(const Path& path);
// Makes unlink() succeed, and do nothing, for the files that `is_kept` picks. It must come before
// any thread starts.
void keep_from_unlink(bool (*is_kept)(const char* path));
Result<Path> readlink(const Path& path);

Result<Path> realpath(const Path& path);
// The same for an absolute path, but a failure names the component at fault.
Result<Path> resolve_links(const Path& path);

Result<void> mkdir(const Path& path, mode_t mode);
// With its parents. Returns the first directory that it had to make.
Result<std::optional<std::string>> make_directories(const Path& path, mode_t mode);
Result<Path> mkdtemp(const Path& prefix);
Result<void> rmdir(const Path& path);

}  // namespace gyre::io::files
