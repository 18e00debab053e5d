#pragma once

#include <cstdint>
#include <deque>
#include <string>

#include "base/fd.h"

namespace gyre::serve {

// Output that its reader has not yet taken, in order. A little waits in memory, and the rest in a
// temporary file that has no name.
class Backlog {
 public:
  struct Limits {
    size_t memory = size_t{8} << 20;
    size_t file = size_t{256} << 20;
  };

  explicit Backlog(Limits limits) : limits_(limits) {}

  bool empty() const { return chunks_.empty() && file_start_ == file_end_; }
  // Takes all of `text` or, if there is no room, none. An empty backlog takes any amount.
  bool push(std::string_view text);
  // Removes and returns some of the oldest bytes. Not for an empty backlog.
  std::string pop();

 private:
  bool push_to_file(std::string_view text);

  Limits limits_;
  std::deque<std::string> chunks_;  // Older than anything in the file.
  size_t chunk_bytes_ = 0;
  // The file is a ring: a position's offset is its remainder by the limit.
  Fd file_;
  uint64_t file_start_ = 0;
  uint64_t file_end_ = 0;
};

}  // namespace gyre::serve
