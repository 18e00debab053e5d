#pragma once

// Blocking reads and writes on a descriptor. A negative `position` means the file's own offset.

#include <sys/types.h>

#include <vector>

#include "base/bytes.h"
#include "base/path.h"
#include "base/result.h"

namespace gyre::io::files {

Result<int> open(const Path& path, int flags, mode_t mode);
Result<void> close(int fd);

// Both return 0 at the end of the file.
Result<size_t> read(int fd, MutableBytes into, int64_t position);
Result<size_t> read_scattered(int fd, const std::vector<SharedMutableBytes>& into,
                              int64_t position);

// Reads only what needs no wait, which may be less than the file has. Returns 0 if that is nothing,
// for whatever reason: read() then says why.
size_t read_cached(int fd, MutableBytes into, int64_t position);
// Whether a regular file has nothing from `position` on, or from its own offset if that is
// negative. False says nothing, as for the files of /proc, whose size is always 0.
bool ends_at(int fd, int64_t position);

// Both write all they can, and fail only if that is nothing.
Result<size_t> write(int fd, Bytes bytes, int64_t position);
Result<size_t> write_gathered(int fd, const std::vector<SharedBytes>& pieces, int64_t position);

Result<void> fsync(int fd);
Result<void> fdatasync(int fd);
Result<void> ftruncate(int fd, int64_t size);

}  // namespace gyre::io::files
