#pragma once

#include <memory>
#include <optional>
#include <string>

#include "text/encoding.h"

struct UConverter;

namespace gyre::text {

// Decodes a stream in any character set that ICU knows.
class CharsetDecoder {
 public:
  // Null if the name is not known. Unless `fatal`, malformed input becomes U+FFFD.
  static std::shared_ptr<CharsetDecoder> open(const std::string& name, bool fatal);
  explicit CharsetDecoder(UConverter* converter) : converter_(converter) {}
  CharsetDecoder(const CharsetDecoder&) = delete;
  ~CharsetDecoder();

  // Takes under 1 GiB. Gives nothing for malformed input. After that, or `last`, a new stream
  // begins.
  std::optional<Decoded> decode(Bytes bytes, bool last);

 private:
  UConverter* converter_;
};

}  // namespace gyre::text
