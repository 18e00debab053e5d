#pragma once

#include <list>
#include <span>

#include "base/bytes.h"

namespace gyre::io {

// Bytes waiting to be sent, in order. Borrowed bytes are copied; shared ones are not.
class WriteQueue {
 public:
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  void push(const SharedBytes& chunk);
  // Fills `into` with the first pieces, borrowed, and returns the part that it filled.
  std::span<SharedBytes> front(std::span<SharedBytes> into) const;
  void pop(size_t count);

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
