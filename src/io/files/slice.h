#pragma once

// Parts of files that can go to a socket with no wait for the disk, and no copy.

#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/bytes.h"

namespace gyre::io::files {

// The descriptor is borrowed.
struct Slice {
  int fd = -1;
  int64_t position = 0;
  size_t size = 0;
};

struct CachedSlice : Slice {
  bool ends_file = false;
};

// Up to `limit` bytes of a regular file, from its own offset if `position` is negative, provided
// that the file system says they are in memory. The offset does not move.
std::optional<CachedSlice> find_cached(int fd, int64_t position, size_t limit);

// Appends the whole slice to `into`. Returns 0 or a negative errno: ENODATA if the file has shrunk.
int copy_slice(Slice slice, ByteBuffer& into);

}  // namespace gyre::io::files
