#include "io/files/contents.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <atomic>

#include "io/files/call.h"
#include "io/files/descriptor.h"

namespace gyre::io::files {
namespace {

constexpr size_t kLargestFile = INT32_MAX;
constexpr size_t kUnknownSizeStep = size_t{16} * 1024;
constexpr size_t kCancellableStep = size_t{512} * 1024;

// How much of `wanted` to transfer before looking at the flag again.
Result<size_t> next_step(size_t wanted, const CancelFlag& cancel, const char* syscall) {
  if (!cancel || cancel->bytes.empty()) return wanted;
  if (std::atomic_ref(cancel->bytes[0]).load() != 0) return system_error(ECANCELED, syscall);
  return std::min(wanted, kCancellableStep);
}

template <class Use>
std::invoke_result_t<Use, int> with_descriptor(const Target& target, int flags, mode_t mode,
                                               Use use) {
  if (const int* fd = std::get_if<int>(&target)) return use(*fd);
  const int fd = GYRE_TRY(open(std::get<Path>(target), flags, mode));
  auto result = use(fd);
  // Some file systems report a failed write only here.
  if (Result<void> closed = close(fd); result && !closed) return Failure(closed.error());
  return result;
}

Failure too_large(size_t size) {
  return fail_range("ERR_FS_FILE_TOO_LARGE",
                    "File size (" + std::to_string(size) + ") is greater than 2 GiB");
}

Result<ByteBuffer> read_to_end(int fd, const CancelFlag& cancel) {
  struct stat status{};
  GYRE_TRY(outcome(::fstat(fd, &status), "fstat"));
  // Pipes and the files of /proc have no size.
  const size_t expected = S_ISREG(status.st_mode) ? status.st_size : 0;
  if (expected > kLargestFile) return too_large(expected);

  ByteBuffer contents;
  do {
    const MutableBytes room =
        contents.reserve(expected > 0 ? expected - contents.size() : kUnknownSizeStep);
    const size_t step = GYRE_TRY(next_step(room.size(), cancel, "read"));
    const size_t count = GYRE_TRY(read(fd, room.first(step), -1));
    if (count == 0) break;
    contents.commit(count);
    if (contents.size() > kLargestFile) return too_large(contents.size());
  } while (contents.size() != expected);
  return contents;
}

}  // namespace

Result<ByteBuffer> read_file(const Target& target, int flags, const CancelFlag& cancel) {
  return with_descriptor(target, flags, DEFFILEMODE,
                         [&](int fd) { return read_to_end(fd, cancel); });
}

Result<void> write_file(const Target& target, Bytes bytes, int flags, mode_t mode,
                        const CancelFlag& cancel) {
  GYRE_TRY(next_step(0, cancel, "open"));
  return with_descriptor(target, flags, mode, [&](int fd) -> Result<void> {
    while (!bytes.empty()) {
      const size_t step = GYRE_TRY(next_step(bytes.size(), cancel, "write"));
      bytes = bytes.subspan(GYRE_TRY(write(fd, bytes.first(step), -1)));
    }
    return {};
  });
}

Result<void> truncate(const Path& path, int64_t size) {
  return with_descriptor(path, O_RDWR, 0, [&](int fd) { return ftruncate(fd, size); });
}

Result<void> copy_file(const Path& from, const Path& to, int mode) {
  UvRequest request;
  uv_fs_copyfile(nullptr, &request, from.c_str(), to.c_str(), mode, nullptr);
  return request.outcome("copyfile", from, to);
}

}  // namespace gyre::io::files
