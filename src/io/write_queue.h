#pragma once

#include <list>
#include <span>

#include "base/bytes.h"

namespace gyre::io {

inline size_t total_size(std::span<const SharedBytes> chunks) {
  size_t size = 0;
  for (const SharedBytes& chunk : chunks) size += chunk.bytes.size();
  return size;
}

// Bytes waiting to be sent, in order. Borrowed bytes are copied; shared ones are not.
class WriteQueue {
 public:
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  void push(const SharedBytes& chunk);
  // Fills `into` with the first pieces, borrowed, and returns the part that it filled.
  std::span<SharedBytes> front(std::span<SharedBytes> into) const;
  void pop(size_t count);

  // Whether the queue is empty, or all in one copy of its own.
  bool is_one_copy() const {
    return empty() || (pieces_.size() == 1 && !pieces_.front().shared.owner);
  }
  // Only if is_one_copy(), and `chunks` and the queue are not both empty. Returns the whole queue.
  Bytes append_to_copy(std::span<const SharedBytes> chunks);

 private:
  struct Piece {
    SharedBytes shared;
    ByteBuffer copied;
    size_t sent = 0;

    Bytes unsent() const { return (shared.owner ? shared.bytes : copied.bytes()).subspan(sent); }
  };

  std::list<Piece> pieces_;  // Allocates nothing while empty, which most are.
  size_t size_ = 0;
};

}  // namespace gyre::io
