#pragma once

#include <openssl/evp.h>

#include "base/c_pointer.h"
#include "crypto/error.h"
#include "crypto/secure_bytes.h"

namespace gyre::crypto {

using Pkey = CPointer<EVP_PKEY, EVP_PKEY_free>;
using PkeyContext = CPointer<EVP_PKEY_CTX, EVP_PKEY_CTX_free>;

// What `asymmetricKeyDetails` shows.
struct KeyDetails {
  std::optional<int> modulus_length;
  std::optional<ByteBuffer> public_exponent;
  std::optional<std::string> hash;
  std::optional<std::string> mgf1_hash;
  std::optional<int> salt_length;
  std::optional<int> divisor_length;
  std::optional<std::string> named_curve;
};

// A key in pieces, under OpenSSL's names for them (EVP_PKEY-RSA(7) and the like).
struct KeyParts {
  using Named = std::vector<std::pair<std::string, SecureBytes>>;

  std::string algorithm;
  std::optional<std::string> curve;
  Named numbers;  // Big-endian.
  Named octets;
};

// An asymmetric key, with or without its private half. It never changes, so threads can share it.
class Key {
 public:
  explicit Key(Pkey pkey) : pkey_(std::move(pkey)) {}
  // Takes over what an OpenSSL call made, or reports why it made nothing.
  static Outcome<std::shared_ptr<Key>> adopt(EVP_PKEY* made);
  static Outcome<std::shared_ptr<Key>> from_parts(const KeyParts& parts);

  EVP_PKEY* get() const { return pkey_.get(); }
  PkeyContext new_context() const {
    return PkeyContext(EVP_PKEY_CTX_new_from_pkey(nullptr, get(), nullptr));
  }
  bool is(const char* algorithm) const { return EVP_PKEY_is_a(get(), algorithm) == 1; }
  bool is_rsa() const { return is("RSA") || is("RSA-PSS"); }
  size_t external_size() const { return 2048; }

  // "rsa", "ec", "ml-dsa-44" and so on.
  std::optional<std::string> type() const;
  KeyDetails details() const;
  int bits() const { return EVP_PKEY_get_bits(get()); }
  bool equals(Key& other) const;
  // Whether the public half is valid and, if asked, belongs to the private half.
  bool is_consistent(bool with_private) const;

  // One part, if the key has it. A number is padded to `width` bytes.
  std::optional<ByteBuffer> number(const std::string& name, int width) const;
  std::optional<ByteBuffer> octets(const std::string& name) const;

 private:
  std::optional<std::string> text(const char* name) const;
  void add_pss_details(KeyDetails& details) const;

  Pkey pkey_;
};

using SharedKey = std::shared_ptr<Key>;

}  // namespace gyre::crypto
