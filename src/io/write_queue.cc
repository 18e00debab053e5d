#include "io/write_queue.h"

#include <fcntl.h>

namespace gyre::io {
namespace {

// Copies are joined up to this size, so that many small writes make few system calls.
constexpr size_t kJoinLimit = 64 * 1024;

}  // namespace

void WriteQueue::push(const SharedBytes& chunk) {
  if (chunk.bytes.empty()) return;
  size_ += chunk.bytes.size();
  if (chunk.owner) {
    pieces_.push_back({.shared = chunk});
    return;
  }
  const bool joins = !pieces_.empty() && !pieces_.back().copied.empty() &&
                     pieces_.back().copied.size() < kJoinLimit;
  if (!joins) pieces_.emplace_back();
  pieces_.back().copied.append(chunk.bytes);
}

int WriteQueue::push(files::Slice slice) {
  Piece piece{.file = Fd(fcntl(slice.fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)), .slice = slice};
  if (const int status = piece.file ? 0 : files::copy_slice(slice, piece.copied)) return status;
  size_ += slice.size;
  pieces_.push_back(std::move(piece));
  return 0;
}

std::optional<files::Slice> WriteQueue::front_file() const {
  const Piece& piece = pieces_.front();
  if (!piece.file) return std::nullopt;
  return files::Slice{piece.file.get(), piece.slice.position + static_cast<int64_t>(piece.sent),
                      piece.left()};
}

std::span<SharedBytes> WriteQueue::front(std::span<SharedBytes> into) const {
  size_t count = 0;
  for (const Piece& piece : pieces_) {
    if (piece.file || count == into.size()) break;
    into[count++].bytes = piece.bytes().subspan(piece.sent);
  }
  return into.first(count);
}

void WriteQueue::pop(size_t count) {
  size_ -= count;
  while (count > 0) {
    Piece& piece = pieces_.front();
    const size_t taken = std::min(count, piece.left());
    piece.sent += taken;
    count -= taken;
    if (piece.left() == 0) pieces_.pop_front();
  }
}

}  // namespace gyre::io
