#pragma once

#include <cstddef>

namespace gyre::io {

// A stream that delivers what it has read one record at a time, as TLS does.
class RecordSource {
 public:
  virtual ~RecordSource() = default;
  // During a delivery: how many more it has already read.
  virtual size_t records_in_hand() const = 0;
};

}  // namespace gyre::io
