#include "io/files/slice.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "io/files/descriptor.h"

namespace gyre::io::files {
namespace {

bool is_cached(int fd, int64_t position) {
  uint8_t byte = 0;
  return read_cached(fd, {&byte, 1}, position) == 1;
}

}  // namespace

std::optional<CachedSlice> find_cached(int fd, int64_t position, size_t limit) {
  struct stat status{};
  if (fstat(fd, &status) < 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  if (position < 0) position = lseek(fd, 0, SEEK_CUR);
  if (position < 0 || position >= status.st_size || limit == 0) return std::nullopt;
  const size_t left = status.st_size - position;
  const size_t size = std::min(left, limit);
  // The kernel caches and evicts files in runs, so the two ends speak for what lies between. The
  // exact question, cachestat(), is refused to a user who may not write the file.
  const auto last = static_cast<int64_t>(position + size - 1);
  if (!is_cached(fd, position) || !is_cached(fd, last)) return std::nullopt;
  return CachedSlice{{fd, position, size}, size == left};
}

int copy_slice(Slice slice, ByteBuffer& into) {
  const ssize_t count =
      pread(slice.fd, into.reserve(slice.size).data(), slice.size, slice.position);
  if (count < 0) return -errno;
  into.commit(count);
  return static_cast<size_t>(count) == slice.size ? 0 : -ENODATA;
}

}  // namespace gyre::io::files
