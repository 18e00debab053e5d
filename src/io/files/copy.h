#pragma once

// Copying trees, as fs.cp() does.

#include <sys/types.h>

#include "base/path.h"
#include "base/result.h"

namespace gyre::io::files {

struct CopyOptions {
  bool recursive;
  bool force;           // Replace files that exist.
  bool error_on_exist;  // Without `force`: fail instead of skipping them.
  bool dereference;
  bool verbatim_symlinks;
  bool preserve_timestamps;
  int mode;  // As for copy_file().
};

// Refuses a copy of a directory into itself, and makes the destination's parents. It comes first.
Result<void> prepare_copy(const Path& from, const Path& to, const CopyOptions& options);

struct OpenedCopy {
  // For a directory that was just made: the mode to give it once it is filled.
  std::optional<mode_t> final_mode;
};
// Copies one entry. For a directory it returns a value, and leaves the contents to the caller.
Result<std::optional<OpenedCopy>> copy_entry(const Path& from, const Path& to,
                                             const CopyOptions& options);

// All of the above, for everything under `from`.
Result<void> copy_tree(const Path& from, const Path& to, const CopyOptions& options);

}  // namespace gyre::io::files
