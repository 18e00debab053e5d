#include "crypto/tls/facts.h"

#include <openssl/ec.h>
#include <openssl/x509v3.h>

namespace gyre::crypto::tls {
namespace {

std::string_view verdict_code(long verdict) {
#define GYRE_VERDICT(name) \
  case X509_V_ERR_##name:  \
    return #name
  switch (verdict) {
    GYRE_VERDICT(CERT_CHAIN_TOO_LONG);
    GYRE_VERDICT(CERT_HAS_EXPIRED);
    GYRE_VERDICT(CERT_NOT_YET_VALID);
    GYRE_VERDICT(CERT_REJECTED);
    GYRE_VERDICT(CERT_REVOKED);
    GYRE_VERDICT(CERT_SIGNATURE_FAILURE);
    GYRE_VERDICT(CERT_UNTRUSTED);
    GYRE_VERDICT(CRL_HAS_EXPIRED);
    GYRE_VERDICT(CRL_NOT_YET_VALID);
    GYRE_VERDICT(CRL_SIGNATURE_FAILURE);
    GYRE_VERDICT(DEPTH_ZERO_SELF_SIGNED_CERT);
    GYRE_VERDICT(ERROR_IN_CERT_NOT_AFTER_FIELD);
    GYRE_VERDICT(ERROR_IN_CERT_NOT_BEFORE_FIELD);
    GYRE_VERDICT(ERROR_IN_CRL_LAST_UPDATE_FIELD);
    GYRE_VERDICT(ERROR_IN_CRL_NEXT_UPDATE_FIELD);
    GYRE_VERDICT(HOSTNAME_MISMATCH);
    GYRE_VERDICT(INVALID_CA);
    GYRE_VERDICT(INVALID_PURPOSE);
    GYRE_VERDICT(OUT_OF_MEM);
    GYRE_VERDICT(PATH_LENGTH_EXCEEDED);
    GYRE_VERDICT(SELF_SIGNED_CERT_IN_CHAIN);
    GYRE_VERDICT(UNABLE_TO_DECODE_ISSUER_PUBLIC_KEY);
    GYRE_VERDICT(UNABLE_TO_DECRYPT_CERT_SIGNATURE);
    GYRE_VERDICT(UNABLE_TO_DECRYPT_CRL_SIGNATURE);
    GYRE_VERDICT(UNABLE_TO_GET_CRL);
    GYRE_VERDICT(UNABLE_TO_GET_ISSUER_CERT);
    GYRE_VERDICT(UNABLE_TO_GET_ISSUER_CERT_LOCALLY);
    GYRE_VERDICT(UNABLE_TO_VERIFY_LEAF_SIGNATURE);
    default:
      return "UNSPECIFIED";
  }
#undef GYRE_VERDICT
}

bool shared_a_key(Connection& connection) {
  const SSL_CIPHER* cipher = SSL_get_current_cipher(connection.get());
  if (cipher && SSL_CIPHER_get_auth_nid(cipher) == NID_auth_psk) return true;
  // In TLS 1.3, a key that the peer accepted shows as a resumed session.
  return connection.used_psk() && session_reused(connection);
}

X509Pointer issuer_of(SSL* ssl, X509* subject) {
  const STACK_OF(X509)* sent = SSL_get_peer_cert_chain(ssl);
  for (int i = 0; i < sk_X509_num(sent); i++) {
    X509* candidate = sk_X509_value(sent, i);
    if (X509_check_issued(candidate, subject) == X509_V_OK && X509_up_ref(candidate)) {
      return X509Pointer(candidate);
    }
  }
  return find_issuer(verifying_store(ssl), subject);
}

const SSL_CIPHER* current_cipher(Connection& connection) {
  const Agreement* inherited = connection.inherited();
  if (!inherited) return SSL_get_current_cipher(connection.get());
  const uint16_t id = inherited->numbers.cipher;
  const std::array bytes{static_cast<uint8_t>(id >> 8), static_cast<uint8_t>(id)};
  return SSL_CIPHER_find(connection.get(), bytes.data());
}

std::string signature_name(int id) {
  switch (id) {
    case EVP_PKEY_RSA:
      return "RSA";
    case EVP_PKEY_RSA_PSS:
      return "RSA-PSS";
    case EVP_PKEY_EC:
      return "ECDSA";
    case EVP_PKEY_ED25519:
      return "Ed25519";
    case EVP_PKEY_ED448:
      return "Ed448";
    default:
      const char* name = OBJ_nid2sn(id);
      return name ? name : "UNDEF";
  }
}

}  // namespace

std::optional<Error> verification_error(Connection& connection) {
  long verdict = X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT;
  if (const Agreement* inherited = connection.inherited()) {
    if (!inherited->peer_chain.empty()) verdict = inherited->numbers.verdict;
  } else if (SSL_get0_peer_certificate(connection.get())) {
    verdict = SSL_get_verify_result(connection.get());
  } else if (shared_a_key(connection)) {
    verdict = X509_V_OK;
  }
  if (verdict == X509_V_OK) return std::nullopt;
  return fail(std::string(verdict_code(verdict)), X509_verify_cert_error_string(verdict)).error();
}

std::vector<ByteBuffer> peer_chain(Connection& connection, bool whole) {
  constexpr size_t kLongest = 32;  // Authorities can sign each other in a ring.
  const DiscardErrors discard;
  std::vector<ByteBuffer> chain;
  if (const Agreement* inherited = connection.inherited()) {
    for (const std::string& link : inherited->peer_chain) {
      if (whole || chain.empty()) chain.emplace_back(as_bytes(link));
    }
    return chain;
  }
  X509Pointer link(SSL_get1_peer_certificate(connection.get()));
  while (link && chain.size() < kLongest) {
    chain.push_back(to_der(i2d_X509, link.get()));
    if (!whole) break;
    if (X509_check_issued(link.get(), link.get()) == X509_V_OK) {
      chain.emplace_back(chain.back().bytes());
      break;
    }
    X509Pointer issuer = issuer_of(connection.get(), link.get());
    if (issuer && X509_cmp(issuer.get(), link.get()) == 0) break;
    link = std::move(issuer);
  }
  return chain;
}

ByteBuffer own_certificate(Connection& connection) {
  if (const Agreement* inherited = connection.inherited())
    return ByteBuffer(as_bytes(inherited->own_certificate));
  return to_der(i2d_X509, SSL_get_certificate(connection.get()));
}

std::optional<Cipher> cipher(Connection& connection) {
  const SSL_CIPHER* chosen = current_cipher(connection);
  if (!chosen) return std::nullopt;
  const char* standard_name = SSL_CIPHER_standard_name(chosen);
  return Cipher{SSL_CIPHER_get_name(chosen), standard_name ? standard_name : "",
                SSL_CIPHER_get_version(chosen)};
}

EphemeralKey ephemeral_key(Connection& connection) {
  const DiscardErrors discard;
  EVP_PKEY* found = nullptr;
  if (!SSL_get_peer_tmp_key(connection.get(), &found)) return {};
  const CPointer<EVP_PKEY, EVP_PKEY_free> key(found);
  const int bits = EVP_PKEY_get_bits(found);
  switch (const int id = EVP_PKEY_get_id(found)) {
    case EVP_PKEY_DH:
      return {"DH", {}, bits};
    case EVP_PKEY_X25519:
    case EVP_PKEY_X448:
      return {"ECDH", OBJ_nid2sn(id), bits};
    case EVP_PKEY_EC: {
      std::array<char, 64> curve{};
      EVP_PKEY_get_group_name(found, curve.data(), curve.size(), nullptr);
      return {"ECDH", curve.data(), bits};
    }
    default:
      const char* group = SSL_get0_group_name(connection.get());
      return group ? EphemeralKey{"TLSGroup", group} : EphemeralKey{};
  }
}

std::vector<std::string> shared_signature_algorithms(Connection& connection) {
  if (const Agreement* inherited = connection.inherited()) return inherited->signature_algorithms;
  std::vector<std::string> names;
  int signature = 0;
  int hash = 0;
  for (int i = 0;
       SSL_get_shared_sigalgs(connection.get(), i, &signature, &hash, nullptr, nullptr, nullptr);
       i++) {
    names.push_back(signature_name(signature) + "+" + signature_name(hash));
  }
  return names;
}

std::string_view version(Connection& connection) {
  if (const Agreement* inherited = connection.inherited())
    return inherited->numbers.suite.is_tls13 ? "TLSv1.3" : "TLSv1.2";
  return SSL_get_version(connection.get());
}

std::string_view application_protocol(Connection& connection) {
  if (const Agreement* inherited = connection.inherited()) return inherited->protocol;
  const unsigned char* name = nullptr;
  unsigned size = 0;
  SSL_get0_alpn_selected(connection.get(), &name, &size);
  return as_text({name, size});
}

ByteBuffer finished_message(Connection& connection, bool peers) {
  if (const Agreement* inherited = connection.inherited())
    return ByteBuffer(as_bytes(peers ? inherited->peer_finished : inherited->finished));
  ByteBuffer message;
  const MutableBytes room = message.reserve(EVP_MAX_MD_SIZE);
  const auto read = peers ? SSL_get_peer_finished : SSL_get_finished;
  message.commit(std::min(read(connection.get(), room.data(), room.size()), room.size()));
  return message;
}

ByteBuffer session(Connection& connection) {
  if (const Agreement* inherited = connection.inherited())
    return ByteBuffer(inherited->session.bytes());
  return to_der(i2d_SSL_SESSION, SSL_get_session(connection.get()));
}

Bytes ticket(Connection& connection) {
  const unsigned char* data = nullptr;
  size_t size = 0;
  if (const SSL_SESSION* current = SSL_get_session(connection.get())) {
    SSL_SESSION_get0_ticket(current, &data, &size);
  }
  return {data, size};
}

bool session_reused(Connection& connection) {
  if (const Agreement* inherited = connection.inherited()) return inherited->numbers.was_resumed;
  return SSL_session_reused(connection.get());
}

Outcome<ByteBuffer> export_keying_material(Connection& connection, uint32_t size,
                                           std::string_view label, std::optional<Bytes> context) {
  constexpr uint32_t kLargest = 1 << 20;
  if (size > kLargest) return fail_range("ERR_OUT_OF_RANGE", "Keying material is at most 1 MiB");
  if (const Agreement* inherited = connection.inherited())
    return export_material(inherited->numbers.suite, inherited->numbers.master, size, label,
                           context);
  ByteBuffer material;
  const Bytes salt = context.value_or(Bytes());
  GYRE_OPENSSL(SSL_export_keying_material(connection.get(), material.reserve(size).data(), size,
                                          label.data(), label.size(), salt.data(), salt.size(),
                                          context.has_value()));
  material.commit(size);
  return material;
}

}  // namespace gyre::crypto::tls
