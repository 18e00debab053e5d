#include "crypto/tls/keys.h"

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/sslerr.h>

#include "crypto/kdf.h"
#include "crypto/params.h"

namespace gyre::crypto::tls {
namespace {

constexpr std::array<std::string_view, 5> kReservedLabels{"client finished", "server finished",
                                                          "master secret", "extended master secret",
                                                          "key expansion"};

Outcome<ByteBuffer> expand_label(Suite suite, Bytes secret, std::string_view label, Bytes context,
                                 size_t size) {
  Params params;
  params.text(OSSL_KDF_PARAM_MODE, "EXPAND_ONLY")
      .text(OSSL_KDF_PARAM_DIGEST, suite.hash_name())
      .bytes(OSSL_KDF_PARAM_KEY, secret.first(suite.hash_size()))
      .bytes(OSSL_KDF_PARAM_PREFIX, as_bytes("tls13 "))
      .bytes(OSSL_KDF_PARAM_LABEL, as_bytes(label));
  if (!context.empty()) params.bytes(OSSL_KDF_PARAM_DATA, context);
  return derive("TLS13-KDF", params, size);
}

Outcome<ByteBuffer> prf(Suite suite, const Master& master, Bytes seed, size_t size) {
  Params params;
  params.text(OSSL_KDF_PARAM_DIGEST, suite.hash_name())
      .bytes(OSSL_KDF_PARAM_SECRET, master.secret)
      .bytes(OSSL_KDF_PARAM_SEED, seed);
  return derive("TLS1-PRF", params, size);
}

Outcome<ByteBuffer> hash(Suite suite, Bytes bytes) {
  ByteBuffer digest = output_buffer(suite.hash_size());
  GYRE_OPENSSL(EVP_Q_digest(nullptr, suite.hash_name(), nullptr, bytes.data(), bytes.size(),
                            digest.data(), nullptr));
  return digest;
}

OpenSslFailure fail_tls(int reason) {
  ERR_raise(ERR_LIB_SSL, reason);
  return fail_openssl();
}

}  // namespace

const char* Suite::cipher_name() const {
  if (aead == Aead::kChaCha20) return "chacha20-poly1305";
  return aead == Aead::kAes128Gcm ? "aes-128-gcm" : "aes-256-gcm";
}

Outcome<SecureBytes> key_and_iv(Suite suite, const Traffic& traffic) {
  const size_t size = suite.key_size() + suite.iv_size();
  if (!suite.is_tls13) return SecureBytes(Bytes(traffic.secret).first(size));
  const SecureBytes key(GYRE_TRY(expand_label(suite, traffic.secret, "key", {}, suite.key_size())));
  const SecureBytes iv(GYRE_TRY(expand_label(suite, traffic.secret, "iv", {}, suite.iv_size())));
  ByteBuffer both;
  both.reserve(size);  // Growing would leave a copy behind.
  both.append(key.bytes());
  both.append(iv.bytes());
  return SecureBytes(std::move(both));
}

Outcome<void> update_secret(Suite suite, Traffic& traffic) {
  const SecureBytes next(
      GYRE_TRY(expand_label(suite, traffic.secret, "traffic upd", {}, suite.hash_size())));
  std::ranges::copy(next.bytes(), traffic.secret.begin());
  traffic.sequence = 0;
  return {};
}

Outcome<void> expand_master(Suite suite, const Master& master, Traffic& client, Traffic& server) {
  ByteBuffer seed(as_bytes("key expansion"));
  seed.append(master.server_random);
  seed.append(master.client_random);
  const size_t key = suite.key_size();
  const size_t iv = suite.iv_size();
  const SecureBytes block(GYRE_TRY(prf(suite, master, seed.bytes(), 2 * (key + iv))));
  const uint8_t* next = block.data();
  for (const auto& [offset, size] : {std::pair(size_t{0}, key), std::pair(key, iv)}) {
    for (Traffic* side : {&client, &server}) {
      std::copy_n(std::exchange(next, next + size), size, &side->secret[offset]);
    }
  }
  return {};
}

Outcome<ByteBuffer> export_material(Suite suite, const Master& master, uint32_t size,
                                    std::string_view label, std::optional<Bytes> context) {
  if (suite.is_tls13) {
    const ByteBuffer no_messages = GYRE_TRY(hash(suite, {}));
    const ByteBuffer salt = GYRE_TRY(hash(suite, context.value_or(Bytes())));
    const SecureBytes secret(GYRE_TRY(
        expand_label(suite, master.secret, label, no_messages.bytes(), suite.hash_size())));
    return expand_label(suite, secret.bytes(), "exporter", salt.bytes(), size);
  }
  if (std::ranges::any_of(kReservedLabels, [&](auto name) { return label.starts_with(name); }))
    return fail_tls(SSL_R_TLS_ILLEGAL_EXPORTER_LABEL);
  ByteBuffer seed(as_bytes(label));
  seed.append(master.client_random);
  seed.append(master.server_random);
  if (context) {
    if (context->size() > UINT16_MAX) return fail_tls(SSL_R_BAD_LENGTH);
    seed.append(std::array{static_cast<uint8_t>(context->size() >> 8),
                           static_cast<uint8_t>(context->size())});
    seed.append(*context);
  }
  return prf(suite, master, seed.bytes(), size);
}

}  // namespace gyre::crypto::tls
