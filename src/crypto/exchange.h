#pragma once

// Getting a secret to the holder of a key: RSA encryption, key agreement and key encapsulation.

#include "crypto/key.h"

namespace gyre::crypto {

enum class RsaOperation {
  kPublicEncrypt,
  kPrivateDecrypt,
  kPrivateEncrypt,
  kPublicDecrypt,
  kLast = kPublicDecrypt
};

struct RsaSettings {
  RsaOperation operation{};
  int padding = 0;
  std::optional<std::string> oaep_hash;
  std::optional<SecureBytes> oaep_label;
};
Outcome<ByteBuffer> rsa_crypt(Key& key, const RsaSettings& settings, const SecureBytes& data);

// DH, ECDH, X25519 or X448. The result keeps its leading zeros.
Outcome<ByteBuffer> agree(Key& own, Key& peer);

// The shared key and the ciphertext.
Outcome<std::pair<ByteBuffer, ByteBuffer>> encapsulate(Key& key);
Outcome<ByteBuffer> decapsulate(Key& key, const SecureBytes& ciphertext);

}  // namespace gyre::crypto
