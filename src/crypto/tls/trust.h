#pragma once

// The authorities that are trusted when a program names none.

#include "crypto/tls/pem.h"

namespace gyre::crypto::tls {

// The system's authorities, as PEM: those in `file` and in the colon-separated `folders`, which are
// SSL_CERT_FILE and SSL_CERT_DIR. As in OpenSSL, the distribution's remain unless both are given.
// OpenSSL's own default is no use, being a path on the machine that built it.
std::vector<std::string> system_authorities(const std::optional<std::string>& file,
                                            const std::optional<std::string>& folders);

// Decoded authorities, shared by many contexts.
class TrustStore {
 public:
  // Skips one that is damaged, unless `strict`.
  static Outcome<std::shared_ptr<TrustStore>> create(const std::vector<std::string>& authorities,
                                                     bool strict);

  X509_STORE* get() const { return store_.get(); }
  void copy_to(X509_STORE* other) const;

 private:
  CPointer<X509_STORE, X509_STORE_free> store_{X509_STORE_new()};
  std::vector<X509Pointer> authorities_;
};

}  // namespace gyre::crypto::tls
