#pragma once

#include <openssl/ssl.h>

#include <array>

#include "crypto/tls/trust.h"

namespace gyre::crypto::tls {

struct ContextOptions {
  int min_version = 0;
  int max_version = 0;
  uint64_t flags = 0;   // SSL_OP_*.
  std::string ciphers;  // Up to TLS 1.2. Empty for none.
  std::string suites;   // For TLS 1.3. Empty for OpenSSL's choice.
  std::optional<std::string> groups;
  std::optional<std::string> signature_algorithms;
  std::optional<std::string> session_id_context;
  std::optional<int> session_timeout;
  bool default_trust = true;  // Whether the default authorities are trusted too.
  bool partial_chains = false;
};

// The keys, certificates and choices that many connections share.
class Context {
 public:
  static constexpr size_t kTicketKeysSize = 48;

  static Outcome<std::shared_ptr<Context>> create(const ContextOptions& options);

  // These take PEM. A context holds one key and chain for each type of key.
  Outcome<void> add_chain(Bytes text);
  Outcome<void> add_key(Bytes text, std::string passphrase);
  void add_authorities(Bytes text);
  Outcome<void> add_revocations(Bytes text);
  // With no text, they suit the key. Returns their size in bits, or 0 if that is not known.
  Outcome<int> set_dh_parameters(std::optional<Bytes> text);
  Outcome<void> add_pkcs12(Bytes der, const std::string& passphrase);

  // Decoding the default authorities is slow, so it is left until a peer is to be verified.
  bool lacks_default_trust() const { return default_trust_ && !has_default_trust_; }
  void set_default_trust(TrustStore& trust);

  Outcome<void> set_ticket_keys(Bytes keys);
  Outcome<Bytes> ticket_keys();

  // As DER; empty if there is none.
  ByteBuffer certificate() const;
  ByteBuffer issuer() const;

  // Differs between contexts that were given other authorities or revocations.
  uint64_t trust_mark() const { return trust_mark_; }

  SSL_CTX* get() const { return context_.get(); }
  size_t external_size() const { return 32 * 1024; }

 private:
  Outcome<void> configure(const ContextOptions& options);
  Outcome<void> use_chain(X509* leaf, std::span<const X509Pointer> rest);
  void add_authority(X509* authority);
  X509_STORE* own_store();

  CPointer<SSL_CTX, SSL_CTX_free> context_{SSL_CTX_new(TLS_method())};
  std::optional<std::array<uint8_t, kTicketKeysSize>> ticket_keys_;
  uint64_t trust_mark_ = 0;
  bool default_trust_ = true;
  bool has_default_trust_ = false;
  bool has_own_store_ = false;
};

// No defence against an attacker: it tells apart the operator's own settings.
uint64_t combine_marks(uint64_t mark, std::string_view setting);

// The authorities by which a connection judges its peer.
X509_STORE* verifying_store(SSL* ssl);
// A new reference to the authority in `store` that issued `subject`, or null.
X509Pointer find_issuer(X509_STORE* store, X509* subject);

// The names of all ciphers.
Outcome<std::vector<std::string>> cipher_names();

}  // namespace gyre::crypto::tls
