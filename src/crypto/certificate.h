#pragma once

#include <openssl/x509.h>

#include "crypto/key.h"
#include "crypto/names.h"

namespace gyre::crypto {

using X509Pointer = CPointer<X509, X509_free>;

struct CertificateFields {
  std::string subject;
  std::string issuer;
  NameFields subject_fields;
  NameFields issuer_fields;
  std::optional<std::string> subject_alt_name;
  std::optional<std::string> info_access;
  std::string valid_from;
  std::string valid_to;
  double valid_from_ms = 0;
  double valid_to_ms = 0;
  std::string fingerprint;
  std::string fingerprint256;
  std::string fingerprint512;
  std::optional<std::vector<std::string>> key_usage;
  std::string serial_number;
  std::optional<std::string> signature_algorithm;
  std::string signature_algorithm_oid;
  bool ca = false;
  std::optional<std::string> nist_curve;
};

// It never changes, so threads can share it.
class Certificate {
 public:
  explicit Certificate(X509Pointer x509) : x509_(std::move(x509)) {}
  // DER, or the first certificate in PEM.
  static Outcome<std::shared_ptr<Certificate>> parse(Bytes data);

  X509* get() const { return x509_.get(); }
  size_t external_size() const { return 4096; }

  CertificateFields fields() const;
  ByteBuffer der() const;
  std::string pem() const;
  Outcome<SharedKey> public_key() const;
  // The key as the certificate encodes it: SubjectPublicKeyInfo, or only the bit string in that.
  ByteBuffer encoded_key(bool with_algorithm) const;

  // `flags` are X509_CHECK_FLAG_*. A host gives the name that matched it.
  Result<std::optional<std::string>> match_host(const std::string& host, unsigned flags) const;
  Result<bool> matches_email(const std::string& email, unsigned flags) const;
  Result<bool> matches_ip(const std::string& ip, unsigned flags) const;

  bool issued_by(Certificate& issuer) const;
  bool has_private_key(Key& key) const;
  bool signed_by(Key& key) const;

 private:
  X509Pointer x509_;
};

// A signed public key and challenge, as <keygen> made them.
struct Spkac {
  std::string public_key_pem;
  std::string challenge;
  bool verified = false;
};
std::optional<Spkac> parse_spkac(Bytes base64);

}  // namespace gyre::crypto
