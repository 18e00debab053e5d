#pragma once

#include <openssl/evp.h>

#include "base/bytes.h"

namespace gyre::crypto {

// PBKDF2 with SHA-1 or SHA-2, on OpenSSL's block functions. OpenSSL's own PBKDF2 allocates and
// copies contexts in every iteration, which takes as long as the hashing does.
// Returns false, having done nothing, for any other digest.
bool pbkdf2_by_blocks(const EVP_MD* digest, Bytes password, Bytes salt, uint32_t iterations,
                      MutableBytes output);

}  // namespace gyre::crypto
