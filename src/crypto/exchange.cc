#include "crypto/exchange.h"

#include <openssl/dh.h>
#include <openssl/rsa.h>

#include "crypto/algorithms.h"
#include "crypto/params.h"

namespace gyre::crypto {
namespace {

// For OpenSSL's functions that give the size of their output when there is nowhere to put it.
Outcome<ByteBuffer> collect(auto produce, const PkeyContext& context, auto... input) {
  size_t size = 0;
  GYRE_OPENSSL(produce(context.get(), nullptr, &size, input...));
  ByteBuffer output = output_buffer(size);
  GYRE_OPENSSL(produce(context.get(), output.data(), &size, input...));
  output.truncate(size);
  return output;
}

Params kem_params(const Key& key) {
  Params params;
  if (key.is("RSA")) params.text(OSSL_KEM_PARAM_OPERATION, OSSL_KEM_PARAM_OPERATION_RSASVE);
  return params;
}

}  // namespace

Outcome<ByteBuffer> rsa_crypt(Key& key, const RsaSettings& settings, const SecureBytes& data) {
  static constexpr std::pair<decltype(&EVP_PKEY_encrypt_init), decltype(&EVP_PKEY_encrypt)>
      kSteps[] = {{EVP_PKEY_encrypt_init, EVP_PKEY_encrypt},
                  {EVP_PKEY_decrypt_init, EVP_PKEY_decrypt},
                  {EVP_PKEY_sign_init, EVP_PKEY_sign},
                  {EVP_PKEY_verify_recover_init, EVP_PKEY_verify_recover}};
  const auto [init, run] = kSteps[static_cast<int>(settings.operation)];

  const DiscardErrors discard;
  Params params;
  if (settings.oaep_hash)
    params.text(OSSL_ASYM_CIPHER_PARAM_OAEP_DIGEST,
                EVP_MD_get0_name(GYRE_TRY(find_digest(*settings.oaep_hash))));
  if (settings.oaep_label && settings.oaep_label->size() > 0)
    params.bytes(OSSL_ASYM_CIPHER_PARAM_OAEP_LABEL, settings.oaep_label->bytes());
  const PkeyContext context = key.new_context();
  GYRE_OPENSSL(init(context.get()));
  GYRE_OPENSSL(EVP_PKEY_CTX_set_rsa_padding(context.get(), settings.padding));
  GYRE_OPENSSL(EVP_PKEY_CTX_set_params(context.get(), params.get()));
  return collect(run, context, data.data(), data.size());
}

Outcome<ByteBuffer> agree(Key& own, Key& peer) {
  const DiscardErrors discard;
  const PkeyContext context = own.new_context();
  GYRE_OPENSSL(EVP_PKEY_derive_init(context.get()));
  if (own.is("DH")) GYRE_OPENSSL(EVP_PKEY_CTX_set_dh_pad(context.get(), 1));
  GYRE_OPENSSL(EVP_PKEY_derive_set_peer(context.get(), peer.get()));
  return collect(EVP_PKEY_derive, context);
}

Outcome<std::pair<ByteBuffer, ByteBuffer>> encapsulate(Key& key) {
  const DiscardErrors discard;
  const PkeyContext context = key.new_context();
  size_t ciphertext_size = 0;
  size_t secret_size = 0;
  if (EVP_PKEY_encapsulate_init(context.get(), kem_params(key).get()) != 1 ||
      EVP_PKEY_encapsulate(context.get(), nullptr, &ciphertext_size, nullptr, &secret_size) != 1) {
    return fail("ERR_CRYPTO_OPERATION_FAILED", "Failed to perform encapsulation");
  }
  ByteBuffer ciphertext = output_buffer(ciphertext_size);
  ByteBuffer secret = output_buffer(secret_size);
  GYRE_OPENSSL(EVP_PKEY_encapsulate(context.get(), ciphertext.data(), &ciphertext_size,
                                    secret.data(), &secret_size));
  ciphertext.truncate(ciphertext_size);
  secret.truncate(secret_size);
  return std::pair(std::move(secret), std::move(ciphertext));
}

Outcome<ByteBuffer> decapsulate(Key& key, const SecureBytes& ciphertext) {
  const DiscardErrors discard;
  const PkeyContext context = key.new_context();
  if (EVP_PKEY_decapsulate_init(context.get(), kem_params(key).get()) == 1) {
    if (auto secret = collect(EVP_PKEY_decapsulate, context, ciphertext.data(), ciphertext.size()))
      return secret;
  }
  return fail("ERR_CRYPTO_OPERATION_FAILED", "Failed to perform decapsulation");
}

}  // namespace gyre::crypto
