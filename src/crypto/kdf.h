#pragma once

// Key derivation. Each function blocks, and gives `length` bytes.

#include "crypto/error.h"
#include "crypto/secure_bytes.h"

namespace gyre::crypto {

class Params;

// With any of OpenSSL's algorithms.
Outcome<ByteBuffer> derive(const char* algorithm, Params& params, size_t length);

Outcome<ByteBuffer> pbkdf2(const std::string& digest, const SecureBytes& password,
                           const SecureBytes& salt, uint32_t iterations, uint32_t length);
Outcome<ByteBuffer> hkdf(const std::string& digest, const SecureBytes& key, const SecureBytes& salt,
                         const SecureBytes& info, uint32_t length);

struct ScryptCost {
  uint64_t n = 0;
  uint32_t r = 0;
  uint32_t p = 0;
  uint64_t max_memory = 0;
};
Outcome<void> check_scrypt_cost(const ScryptCost& cost);
Outcome<ByteBuffer> scrypt(const ScryptCost& cost, const SecureBytes& password,
                           const SecureBytes& salt, uint32_t length);

struct Argon2Input {
  std::string variant;  // "argon2d", "argon2i" or "argon2id".
  SecureBytes message;
  SecureBytes nonce;
  std::optional<SecureBytes> secret;
  std::optional<SecureBytes> associated_data;
  uint32_t lanes = 0;
  uint32_t memory_kib = 0;
  uint32_t passes = 0;
};
Outcome<ByteBuffer> argon2(const Argon2Input& input, uint32_t length);

}  // namespace gyre::crypto
