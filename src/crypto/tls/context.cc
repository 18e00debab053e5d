#include "crypto/tls/context.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/x509v3.h>

#include "crypto/pkcs12.h"
#include "crypto/tls/connection.h"

namespace gyre::crypto::tls {
namespace {

constexpr int kLeastDhBits = 1024;

OpenSslError describe_pkcs12_failure(OpenSslError error) {
  if (error.reason == "unsupported") {
    return fail("ERR_CRYPTO_UNSUPPORTED_OPERATION", "Unsupported PKCS12 PFX data").error();
  }
  if (!error.reason.empty()) error.message = error.reason;
  return error;
}

}  // namespace

Outcome<std::shared_ptr<Context>> Context::create(const ContextOptions& options) {
  auto context = std::make_shared<Context>();
  GYRE_OPENSSL(context->get());
  GYRE_TRY(context->configure(options));
  return context;
}

Outcome<void> Context::configure(const ContextOptions& options) {
  default_trust_ = options.default_trust;
  trust_mark_ = int{options.default_trust} + 2 * int{options.partial_chains};
  Connection::install_callbacks(get());
  // lib/ limits renegotiation, and keeps sessions if the program asks.
  SSL_CTX_set_options(get(), options.flags | SSL_OP_ALLOW_CLIENT_RENEGOTIATION);
  SSL_CTX_set_session_cache_mode(
      get(), SSL_SESS_CACHE_BOTH | SSL_SESS_CACHE_NO_INTERNAL | SSL_SESS_CACHE_NO_AUTO_CLEAR);
  SSL_CTX_set_mode(get(), SSL_MODE_RELEASE_BUFFERS | SSL_MODE_NO_AUTO_CHAIN);
  // A read takes one record, so that events and data are reported in their order.
  SSL_CTX_clear_mode(get(), SSL_MODE_AUTO_RETRY);
  GYRE_OPENSSL(SSL_CTX_set_min_proto_version(get(), options.min_version));
  GYRE_OPENSSL(SSL_CTX_set_max_proto_version(get(), options.max_version));

  if (!options.suites.empty())
    GYRE_OPENSSL(SSL_CTX_set_ciphersuites(get(), options.suites.c_str()));
  // An empty list takes effect, though OpenSSL reports it as a failure.
  const bool matched = SSL_CTX_set_cipher_list(get(), options.ciphers.c_str());
  GYRE_OPENSSL(matched || options.ciphers.empty());
  const DiscardErrors discard;

  if (options.groups && !SSL_CTX_set1_groups_list(get(), options.groups->c_str())) {
    return fail("ERR_CRYPTO_OPERATION_FAILED", "Failed to set ECDH curve");
  }
  if (const auto& list = options.signature_algorithms) {
    GYRE_OPENSSL(SSL_CTX_set1_sigalgs_list(get(), list->c_str()));
  }
  if (const auto& id = options.session_id_context) {
    GYRE_OPENSSL(SSL_CTX_set_session_id_context(get(), as_bytes(*id).data(), id->size()));
  }
  if (options.session_timeout) SSL_CTX_set_timeout(get(), *options.session_timeout);
  if (options.partial_chains) {
    X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(get()), X509_V_FLAG_PARTIAL_CHAIN);
  }
  return {};
}

Outcome<void> Context::add_chain(Bytes text) {
  std::vector<X509Pointer> chain;
  GYRE_TRY(read_certificates(text, chain));
  if (chain.empty()) {
    ERR_raise(ERR_LIB_PEM, PEM_R_NO_START_LINE);
    return fail_openssl();
  }
  return use_chain(chain.front().get(), std::span(chain).subspan(1));
}

Outcome<void> Context::use_chain(X509* leaf, std::span<const X509Pointer> rest) {
  GYRE_OPENSSL(SSL_CTX_use_certificate(get(), leaf));
  SSL_CTX_clear_chain_certs(get());
  for (const X509Pointer& link : rest) GYRE_OPENSSL(SSL_CTX_add1_chain_cert(get(), link.get()));
  return {};
}

Outcome<void> Context::add_key(Bytes text, std::string passphrase) {
  const Pkey key(
      PEM_read_bio_PrivateKey(reading_bio(text).get(), nullptr, give_passphrase, &passphrase));
  GYRE_OPENSSL(key.get());
  ERR_clear_error();
  GYRE_OPENSSL(SSL_CTX_use_PrivateKey(get(), key.get()));
  return {};
}

X509_STORE* Context::own_store() {
  if (!std::exchange(has_own_store_, true)) {
    SSL_CTX_set1_verify_cert_store(get(), nullptr);
    has_default_trust_ = false;
  }
  return SSL_CTX_get_cert_store(get());
}

void Context::set_default_trust(TrustStore& trust) {
  if (has_own_store_) {
    trust.copy_to(own_store());
  } else {
    SSL_CTX_set1_verify_cert_store(get(), trust.get());
  }
  has_default_trust_ = true;
}

void Context::add_authority(X509* authority) {
  X509_STORE_add_cert(own_store(), authority);
  SSL_CTX_add_client_CA(get(), authority);
  trust_mark_ = combine_marks(trust_mark_, to_der(i2d_X509, authority).text());
  // It may be what completes our own chain.
  SSL_CTX_clear_mode(get(), SSL_MODE_NO_AUTO_CHAIN);
}

void Context::add_authorities(Bytes text) {
  const DiscardErrors discard;
  std::vector<X509Pointer> authorities;
  // Programs pass all sorts here, and what is left out only makes verifying stricter.
  std::ignore = read_certificates(text, authorities);
  for (const X509Pointer& authority : authorities) add_authority(authority.get());
}

Outcome<void> Context::add_revocations(Bytes text) {
  const DiscardErrors discard;
  const Bio source = reading_bio(text);
  trust_mark_ = combine_marks(trust_mark_, as_text(text));
  bool any = false;
  while (const CPointer<X509_CRL, X509_CRL_free> list{
      PEM_read_bio_X509_CRL(source.get(), nullptr, give_passphrase, nullptr)}) {
    GYRE_OPENSSL(X509_STORE_add_crl(own_store(), list.get()));
    any = true;
  }
  if (!any || !ran_out_of_pem()) return fail("ERR_CRYPTO_OPERATION_FAILED", "Failed to parse CRL");
  X509_STORE_set_flags(own_store(), X509_V_FLAG_CRL_CHECK | X509_V_FLAG_CRL_CHECK_ALL);
  return {};
}

Outcome<int> Context::set_dh_parameters(std::optional<Bytes> text) {
  const DiscardErrors discard;
  if (!text) SSL_CTX_set_dh_auto(get(), 1);
  Pkey parameters(text ? PEM_read_bio_Parameters(reading_bio(*text).get(), nullptr) : nullptr);
  if (!parameters) return 0;  // As documented: DHE is then not offered.
  const int bits = EVP_PKEY_get_bits(parameters.get());
  if (bits < kLeastDhBits) {
    return fail_type("ERR_INVALID_ARG_VALUE", "DH parameter is less than 1024 bits");
  }
  GYRE_OPENSSL(SSL_CTX_set0_tmp_dh_pkey(get(), parameters.get()));
  std::ignore = parameters.release();
  return bits;
}

Outcome<void> Context::add_pkcs12(Bytes der, const std::string& passphrase) {
  const auto [key, leaf, rest] =
      GYRE_TRY(parse_pkcs12(der, passphrase).transform_error(describe_pkcs12_failure));
  if (!key) return fail("ERR_CRYPTO_OPERATION_FAILED", "Unable to load private key from PFX data");
  if (!leaf) return fail("ERR_CRYPTO_OPERATION_FAILED", "Unable to load certificate from PFX data");
  GYRE_TRY(use_chain(leaf.get(), rest));
  GYRE_OPENSSL(SSL_CTX_use_PrivateKey(get(), key.get()));
  for (const X509Pointer& authority : rest) add_authority(authority.get());
  return {};
}

Outcome<void> Context::set_ticket_keys(Bytes keys) {
  if (keys.size() != kTicketKeysSize) {
    return fail_type("ERR_INVALID_ARG_VALUE", "Session ticket keys must be a 48-byte buffer");
  }
  // The first 16 bytes are a public name. OpenSSL wants two keys of 32 bytes after it.
  constexpr size_t kNameSize = 16;
  std::array<uint8_t, kNameSize + SHA512_DIGEST_LENGTH> expanded{};
  std::ranges::copy(keys.first(kNameSize), expanded.begin());
  GYRE_OPENSSL(SHA512(keys.data(), keys.size(), &expanded[kNameSize]));
  GYRE_OPENSSL(SSL_CTX_set_tlsext_ticket_keys(get(), expanded.data(), expanded.size()));
  std::ranges::copy(keys, ticket_keys_.emplace().begin());
  return {};
}

Outcome<Bytes> Context::ticket_keys() {
  if (!ticket_keys_) {
    std::array<uint8_t, kTicketKeysSize> keys{};
    GYRE_OPENSSL(RAND_priv_bytes(keys.data(), keys.size()));
    GYRE_TRY(set_ticket_keys(keys));
  }
  return *ticket_keys_;
}

ByteBuffer Context::certificate() const {
  return to_der(i2d_X509, SSL_CTX_get0_certificate(get()));
}

ByteBuffer Context::issuer() const {
  X509* leaf = SSL_CTX_get0_certificate(get());
  if (!leaf) return {};
  STACK_OF(X509)* chain = nullptr;
  SSL_CTX_get0_chain_certs(get(), &chain);
  for (int i = 0; i < sk_X509_num(chain); i++) {
    X509* link = sk_X509_value(chain, i);
    if (X509_check_issued(link, leaf) == X509_V_OK) return to_der(i2d_X509, link);
  }
  return to_der(i2d_X509, find_issuer(SSL_CTX_get_cert_store(get()), leaf).get());
}

uint64_t combine_marks(uint64_t mark, std::string_view setting) {
  return 31 * mark + std::hash<std::string_view>()(setting);
}

X509_STORE* verifying_store(SSL* ssl) {
  X509_STORE* store = nullptr;
  SSL_get0_verify_cert_store(ssl, &store);
  return store ? store : SSL_CTX_get_cert_store(SSL_get_SSL_CTX(ssl));
}

X509Pointer find_issuer(X509_STORE* store, X509* subject) {
  const DiscardErrors discard;
  const CPointer<X509_STORE_CTX, X509_STORE_CTX_free> search(X509_STORE_CTX_new());
  X509* issuer = nullptr;
  if (search && X509_STORE_CTX_init(search.get(), store, nullptr, nullptr)) {
    X509_STORE_CTX_get1_issuer(&issuer, search.get(), subject);
  }
  return X509Pointer(issuer);
}

Outcome<std::vector<std::string>> cipher_names() {
  const auto context = GYRE_TRY(Context::create({
      .ciphers = "DEFAULT",
      .suites = std::string(OSSL_default_ciphersuites()) +
                ":TLS_AES_128_CCM_SHA256:TLS_AES_128_CCM_8_SHA256",
  }));
  const STACK_OF(SSL_CIPHER)* ciphers = SSL_CTX_get_ciphers(context->get());
  std::vector<std::string> names;
  for (int i = 0; i < sk_SSL_CIPHER_num(ciphers); i++) {
    names.emplace_back(SSL_CIPHER_get_name(sk_SSL_CIPHER_value(ciphers, i)));
  }
  return names;
}

}  // namespace gyre::crypto::tls
