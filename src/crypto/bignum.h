#pragma once

#include <openssl/bn.h>

#include "base/c_pointer.h"
#include "crypto/secure_bytes.h"

namespace gyre::crypto {

using Bignum = CPointer<BIGNUM, BN_clear_free>;

// From big-endian bytes. Null if there are too many.
inline Bignum to_bignum(Bytes bytes) {
  if (!std::in_range<int>(bytes.size())) return nullptr;
  return Bignum(BN_bin2bn(bytes.data(), static_cast<int>(bytes.size()), nullptr));
}

// Big-endian, and at least `width` bytes.
inline ByteBuffer to_bytes(const BIGNUM* number, int width = 0) {
  width = std::max(width, BN_num_bytes(number));
  ByteBuffer bytes = output_buffer(width);
  BN_bn2binpad(number, bytes.data(), width);
  return bytes;
}

}  // namespace gyre::crypto
