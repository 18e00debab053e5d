#pragma once

#include <list>
#include <span>

#include "base/bytes.h"
#include "base/fd.h"
#include "io/files/slice.h"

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
  // Takes a descriptor of its own for the slice, or with none to spare, a copy of the bytes.
  // Returns 0 or a negative errno.
  int push(files::Slice slice);
  // Fills `into` with the first pieces up to a file's, borrowed, and returns the part that it
  // filled.
  std::span<SharedBytes> front(std::span<SharedBytes> into) const;
  // If the first piece is a file's.
  std::optional<files::Slice> front_file() const;
  void pop(size_t count);

 private:
  struct Piece {
    SharedBytes shared;
    ByteBuffer copied;
    Fd file;
    files::Slice slice;
    size_t sent = 0;

    Bytes bytes() const { return shared.owner ? shared.bytes : copied.bytes(); }
    size_t left() const { return (file ? slice.size : bytes().size()) - sent; }
  };

  std::list<Piece> pieces_;  // Allocates nothing while empty, which most are.
  size_t size_ = 0;
};

}  // namespace gyre::io
