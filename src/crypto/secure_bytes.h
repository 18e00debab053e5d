#pragma once

#include <openssl/crypto.h>

#include "base/bytes.h"

namespace gyre::crypto {

// A private copy of some bytes, wiped when it is freed. The thread pool works on these, so a script
// may reuse its buffer as soon as the call returns.
class SecureBytes {
 public:
  SecureBytes() : SecureBytes(ByteBuffer()) {}
  explicit SecureBytes(Bytes bytes) : SecureBytes(ByteBuffer(bytes)) {}
  // Never null, since OpenSSL takes a null key or salt to mean "as before".
  explicit SecureBytes(ByteBuffer adopted) : buffer_(std::move(adopted)) {
    if (buffer_.empty()) buffer_.reserve(1);
  }
  SecureBytes(SecureBytes&&) = default;
  SecureBytes& operator=(SecureBytes other) noexcept {
    std::swap(buffer_, other.buffer_);
    return *this;
  }
  ~SecureBytes() { OPENSSL_cleanse(buffer_.data(), buffer_.size()); }

  const uint8_t* data() const { return bytes().data(); }
  size_t size() const { return buffer_.size(); }
  Bytes bytes() const { return buffer_.bytes(); }
  size_t external_size() const { return size(); }

 private:
  ByteBuffer buffer_;
};

// `size` bytes for OpenSSL to fill.
inline ByteBuffer output_buffer(size_t size) {
  ByteBuffer buffer;
  buffer.reserve(std::max<size_t>(size, 1));
  buffer.commit(size);
  return buffer;
}

}  // namespace gyre::crypto
