#pragma once

#include <openssl/evp.h>

#include <optional>

#include "base/c_pointer.h"
#include "crypto/error.h"
#include "crypto/secure_bytes.h"

namespace gyre::crypto {

// A running hash. Finishing starts it again, so that one object serves many messages.
class Hash {
 public:
  static Outcome<std::shared_ptr<Hash>> create(const std::string& algorithm);
  Outcome<std::shared_ptr<Hash>> copy() const;

  // For an extendable-output function, the customary length.
  size_t size() const;
  bool extendable() const { return EVP_MD_xof(digest_) == 1; }
  size_t external_size() const { return 512; }

  Outcome<void> update(Bytes data);
  // Only an extendable-output function gives another length than size().
  Outcome<void> finish(MutableBytes into);

 private:
  const EVP_MD* digest_ = nullptr;
  CPointer<EVP_MD_CTX, EVP_MD_CTX_free> context_{EVP_MD_CTX_new()};
};

struct MacSettings {
  std::string algorithm;
  std::optional<std::string> digest;
  std::optional<std::string> cipher;
  std::optional<SecureBytes> iv;
  std::optional<SecureBytes> customization;
  std::optional<SecureBytes> salt;
  std::optional<uint32_t> length;
};

// A running HMAC, KMAC or the like. It can be started again with another key.
class Mac {
 public:
  static Outcome<std::shared_ptr<Mac>> create(const MacSettings& settings);

  size_t size() const { return EVP_MAC_CTX_get_mac_size(context_.get()); }
  size_t external_size() const { return 1024; }

  Outcome<void> start(const SecureBytes& key);
  Outcome<void> update(Bytes data);
  Outcome<void> finish(MutableBytes into);
  // All three steps.
  Outcome<ByteBuffer> authenticate(const SecureBytes& key, Bytes message);

 private:
  CPointer<EVP_MAC_CTX, EVP_MAC_CTX_free> context_;
  bool started_ = false;
};

Outcome<ByteBuffer> hash_once(const std::string& algorithm, const SecureBytes& data,
                              std::optional<uint32_t> length);
Outcome<ByteBuffer> mac_once(const MacSettings& settings, const SecureBytes& key,
                             const SecureBytes& data);
Outcome<ByteBuffer> hmac_once(const std::string& digest, const SecureBytes& key,
                              const SecureBytes& data);
Outcome<bool> verify_hmac(const std::string& digest, const SecureBytes& key,
                          const SecureBytes& data, const SecureBytes& claimed);

// In a time that depends only on the length.
bool equal_in_constant_time(Bytes a, Bytes b);

}  // namespace gyre::crypto
