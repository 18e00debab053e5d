#pragma once

// Keys to and from PEM and DER.

#include "crypto/key.h"

namespace gyre::crypto {

enum class KeyStructure { kPkcs1, kPkcs8, kSec1, kSpki, kLast = kSpki };

struct KeyEncoding {
  bool pem = true;
  KeyStructure structure = KeyStructure::kPkcs8;  // PEM that is read names its own.
  std::optional<std::string> cipher;
  std::optional<SecureBytes> passphrase;
};

Outcome<SharedKey> read_private_key(Bytes data, const KeyEncoding& encoding);
// Also takes a private key, or a certificate in PEM.
Outcome<SharedKey> read_public_key(Bytes data, const KeyEncoding& encoding);

Outcome<ByteBuffer> write_key(Key& key, bool with_private, const KeyEncoding& encoding);

}  // namespace gyre::crypto
