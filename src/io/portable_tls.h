#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/bytes.h"

namespace gyre::io {

// The TLS of a connection that is between records, as src/serve needs it in order to move or refuse
// that connection. src/crypto implements it. Only the thread that holds the connection may call it.
class PortableTls {
 public:
  // The most bytes that one record takes on the wire.
  static constexpr size_t kLongestRecord = 5 + (size_t{1} << 14) + 256;

  virtual ~PortableTls() = default;

  // The first plain text in `waiting`, the bytes that the socket would give next. It consumes none.
  virtual std::string_view peek(Bytes waiting, std::span<char> room) = 0;
  // All that another process needs in order to carry on, keys included: wipe it after use. Once
  // that process has it, this one must never encrypt for the connection again.
  virtual std::string pack() const = 0;
  // `text`, encrypted, and then the notice that closes TLS. Nothing may be encrypted after it.
  virtual std::string seal_last(std::string_view text) = 0;
};

}  // namespace gyre::io
