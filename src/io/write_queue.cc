#include "io/write_queue.h"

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

Bytes WriteQueue::append_to_copy(std::span<const SharedBytes> chunks) {
  Piece& piece = empty() ? pieces_.emplace_back() : pieces_.front();
  for (const SharedBytes& chunk : chunks) piece.copied.append(chunk.bytes);
  size_ = piece.unsent().size();
  return piece.unsent();
}

std::span<SharedBytes> WriteQueue::front(std::span<SharedBytes> into) const {
  size_t count = 0;
  for (const Piece& piece : pieces_) {
    if (count == into.size()) break;
    into[count++].bytes = piece.unsent();
  }
  return into.first(count);
}

void WriteQueue::pop(size_t count) {
  size_ -= count;
  while (count > 0) {
    Piece& piece = pieces_.front();
    const size_t taken = std::min(count, piece.unsent().size());
    piece.sent += taken;
    count -= taken;
    if (piece.unsent().empty()) pieces_.pop_front();
  }
}

}  // namespace gyre::io
