#include "io/files/descriptor.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

#include "io/files/call.h"

namespace gyre::io::files {
namespace {

iovec to_iovec(Bytes bytes) { return {const_cast<uint8_t*>(bytes.data()), bytes.size()}; }

std::vector<iovec> to_iovecs(const auto& pieces) {
  std::vector<iovec> vectors;
  vectors.reserve(pieces.size());
  for (const auto& piece : pieces) vectors.push_back(to_iovec(piece.bytes));
  return vectors;
}

int batch_size(std::span<iovec> vectors) {
  return static_cast<int>(std::min<size_t>(vectors.size(), IOV_MAX));
}

ssize_t write_once(int fd, std::span<iovec> pieces, int64_t position) {
  if (pieces.size() > 1) return ::pwritev2(fd, pieces.data(), batch_size(pieces), position, 0);
  const auto [data, size] = pieces.front();
  return position < 0 ? ::write(fd, data, size) : ::pwrite(fd, data, size, position);
}

Result<size_t> write_all(int fd, std::span<iovec> pieces, int64_t position) {
  size_t total = 0;
  while (!pieces.empty()) {
    const int64_t at = position < 0 ? -1 : position + static_cast<int64_t>(total);
    const ssize_t written = uninterrupted([&] { return write_once(fd, pieces, at); });
    if (written < 0 && total == 0) return system_error(errno, "write");
    if (written < 0) break;
    total += written;

    const size_t before = pieces.size();
    size_t left = written;
    for (; !pieces.empty() && left >= pieces.front().iov_len; pieces = pieces.subspan(1)) {
      left -= pieces.front().iov_len;
    }
    if (pieces.empty() || (written == 0 && pieces.size() == before)) break;
    iovec& partial = pieces.front();
    partial = {static_cast<char*>(partial.iov_base) + left, partial.iov_len - left};
  }
  return total;
}

Result<size_t> count_read(auto call) {
  const ssize_t count = uninterrupted(call);
  return outcome(count, "read").transform([&] { return static_cast<size_t>(count); });
}

}  // namespace

Result<int> open(const Path& path, int flags, mode_t mode) {
  const int fd = uninterrupted([&] { return ::open(path.c_str(), flags | O_CLOEXEC, mode); });
  return outcome(fd, "open", path).transform([&] { return fd; });
}

Result<void> close(int fd) {
  // Linux has released the descriptor even when the call was interrupted.
  if (::close(fd) < 0 && errno != EINTR) return system_error(errno, "close");
  return {};
}

Result<size_t> read(int fd, MutableBytes into, int64_t position) {
  return count_read([&] {
    return position < 0 ? ::read(fd, into.data(), into.size())
                        : ::pread(fd, into.data(), into.size(), position);
  });
}

size_t read_cached(int fd, MutableBytes into, int64_t position) {
  const iovec vector{into.data(), into.size()};
  return std::max<ssize_t>(preadv2(fd, &vector, 1, position < 0 ? -1 : position, RWF_NOWAIT), 0);
}

bool ends_at(int fd, int64_t position) {
  struct stat status{};
  if (fstat(fd, &status) < 0 || !S_ISREG(status.st_mode) || status.st_size == 0) return false;
  return (position < 0 ? lseek(fd, 0, SEEK_CUR) : position) == status.st_size;
}

Result<size_t> read_scattered(int fd, const std::vector<SharedMutableBytes>& into,
                              int64_t position) {
  std::vector<iovec> vectors = to_iovecs(into);
  if (vectors.empty()) return system_error(EINVAL, "read");
  return count_read(
      [&] { return ::preadv2(fd, vectors.data(), batch_size(vectors), position, 0); });
}

Result<size_t> write(int fd, Bytes bytes, int64_t position) {
  iovec piece = to_iovec(bytes);
  return write_all(fd, {&piece, 1}, position);
}

Result<size_t> write_gathered(int fd, const std::vector<SharedBytes>& pieces, int64_t position) {
  std::vector<iovec> vectors = to_iovecs(pieces);
  return write_all(fd, vectors, position);
}

Result<void> fsync(int fd) { return outcome(::fsync(fd), "fsync"); }

Result<void> fdatasync(int fd) { return outcome(::fdatasync(fd), "fdatasync"); }

Result<void> ftruncate(int fd, int64_t size) {
  return outcome(uninterrupted([&] { return ::ftruncate(fd, size); }), "ftruncate");
}

}  // namespace gyre::io::files
