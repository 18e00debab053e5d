#include "io/write_queue.h"

namespace gyre::io {
namespace {

// Copies are joined up to this size, so that many small writes make few system calls.
constexpr size_t kJoinLimit = 64 * 1024;

// Each write of a run is copied to a piece, and a run frees more at once than malloc keeps at hand.
// So a thread keeps some small pieces, with their buffers, for its next run.
constexpr size_t kMostSpares = 16;
constexpr size_t kLargestSpare = 4 * 1024;

template <class Piece>
std::list<Piece>& spare_pieces() {
  thread_local std::list<Piece> spares;
  return spares;
}

template <class Piece>
void add_empty_piece(std::list<Piece>& pieces) {
  std::list<Piece>& spares = spare_pieces<Piece>();
  if (spares.empty()) {
    pieces.emplace_back();
  } else {
    pieces.splice(pieces.end(), spares, spares.begin());
  }
}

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
  if (!joins) add_empty_piece(pieces_);
  pieces_.back().copied.append(chunk.bytes);
}

Bytes WriteQueue::append_to_copy(std::span<const SharedBytes> chunks) {
  if (empty()) add_empty_piece(pieces_);
  Piece& piece = pieces_.front();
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
    if (!piece.unsent().empty()) return;
    std::list<Piece>& spares = spare_pieces<Piece>();
    if (piece.shared.owner || piece.sent > kLargestSpare || spares.size() == kMostSpares) {
      pieces_.pop_front();
    } else {
      piece.copied.clear();
      piece.sent = 0;
      spares.splice(spares.begin(), pieces_, pieces_.begin());
    }
  }
}

}  // namespace gyre::io
