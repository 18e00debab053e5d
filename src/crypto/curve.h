#pragma once

// Points on the named Weierstrass curves, in the encodings of SEC 1.

#include "crypto/error.h"
#include "crypto/secure_bytes.h"

namespace gyre::crypto {

enum class PointForm { kUncompressed, kCompressed, kHybrid, kLast = kHybrid };

// The NID for a name such as "P-256" or "prime256v1".
Outcome<int> find_curve(const std::string& name);

Outcome<ByteBuffer> convert_point(const std::string& curve, Bytes point, PointForm form);
// Uncompressed.
Outcome<ByteBuffer> public_point(const std::string& curve, const SecureBytes& private_scalar);

}  // namespace gyre::crypto
