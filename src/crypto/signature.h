#pragma once

#include "crypto/key.h"

namespace gyre::crypto {

struct SignatureSettings {
  std::optional<std::string> digest;
  bool prehashed = false;  // The data is that digest of the message.
  bool p1363 = false;      // DSA and ECDSA: r and s side by side, in place of DER.
  std::optional<int> padding;
  std::optional<int> salt_length;
  std::optional<SecureBytes> context;
};

Outcome<ByteBuffer> sign(Key& key, const SignatureSettings& settings, const SecureBytes& data);
// A malformed signature is merely a wrong one.
Outcome<bool> verify(Key& key, const SignatureSettings& settings, const SecureBytes& data,
                     const SecureBytes& signature);

}  // namespace gyre::crypto
