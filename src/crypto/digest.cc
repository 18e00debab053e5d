#include "crypto/digest.h"

#include "crypto/algorithms.h"
#include "crypto/params.h"

namespace gyre::crypto {

Outcome<std::shared_ptr<Hash>> Hash::create(const std::string& algorithm) {
  auto hash = std::make_shared<Hash>();
  hash->digest_ = GYRE_TRY(find_digest(algorithm));
  GYRE_OPENSSL(EVP_DigestInit_ex2(hash->context_.get(), hash->digest_, nullptr));
  return hash;
}

Outcome<std::shared_ptr<Hash>> Hash::copy() const {
  auto hash = std::make_shared<Hash>();
  hash->digest_ = digest_;
  GYRE_OPENSSL(EVP_MD_CTX_copy_ex(hash->context_.get(), context_.get()));
  return hash;
}

size_t Hash::size() const {
  if (const int size = EVP_MD_get_size(digest_); size > 0) return size;
  return EVP_MD_is_a(digest_, "SHAKE128") == 1 ? 16 : 32;
}

Outcome<void> Hash::update(Bytes data) {
  GYRE_OPENSSL(EVP_DigestUpdate(context_.get(), data.data(), data.size()));
  return {};
}

Outcome<void> Hash::finish(MutableBytes into) {
  if (!extendable() && into.size() == size()) {
    GYRE_OPENSSL(EVP_DigestFinal_ex(context_.get(), into.data(), nullptr));
  } else if (!extendable()) {
    return fail("ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH", "not XOF or invalid length");
  } else if (!into.empty()) {
    GYRE_OPENSSL(EVP_DigestFinalXOF(context_.get(), into.data(), into.size()));
  }
  GYRE_OPENSSL(EVP_DigestInit_ex2(context_.get(), nullptr, nullptr));
  return {};
}

Outcome<std::shared_ptr<Mac>> Mac::create(const MacSettings& settings) {
  const CPointer<EVP_MAC, EVP_MAC_free> algorithm(
      EVP_MAC_fetch(nullptr, settings.algorithm.c_str(), nullptr));
  if (!algorithm) {
    const DiscardErrors discard;
    return fail_type("ERR_CRYPTO_INVALID_MAC", "Invalid MAC: " + settings.algorithm);
  }
  Params params;
  if (settings.digest)
    params.text(OSSL_MAC_PARAM_DIGEST, EVP_MD_get0_name(GYRE_TRY(find_digest(*settings.digest))));
  if (settings.cipher)
    params.text(OSSL_MAC_PARAM_CIPHER,
                EVP_CIPHER_get0_name(GYRE_TRY(find_cipher(*settings.cipher))));
  if (settings.iv) params.bytes(OSSL_MAC_PARAM_IV, settings.iv->bytes());
  if (settings.customization) params.bytes(OSSL_MAC_PARAM_CUSTOM, settings.customization->bytes());
  if (settings.salt) params.bytes(OSSL_MAC_PARAM_SALT, settings.salt->bytes());
  if (settings.length) params.number(OSSL_MAC_PARAM_SIZE, *settings.length);

  auto mac = std::make_shared<Mac>();
  mac->context_.reset(EVP_MAC_CTX_new(algorithm.get()));
  GYRE_OPENSSL(mac->context_ && EVP_MAC_CTX_set_params(mac->context_.get(), params.get()) == 1);
  return mac;
}

Outcome<void> Mac::start(const SecureBytes& key) {
  started_ = EVP_MAC_init(context_.get(), key.data(), key.size(), nullptr) == 1;
  GYRE_OPENSSL(started_);
  return {};
}

Outcome<void> Mac::update(Bytes data) {
  GYRE_OPENSSL(started_ && EVP_MAC_update(context_.get(), data.data(), data.size()) == 1);
  return {};
}

Outcome<void> Mac::finish(MutableBytes into) {
  size_t written = 0;
  GYRE_OPENSSL(std::exchange(started_, false) &&
               EVP_MAC_final(context_.get(), into.data(), &written, into.size()) == 1);
  return {};
}

Outcome<ByteBuffer> Mac::authenticate(const SecureBytes& key, Bytes message) {
  GYRE_TRY(start(key));
  GYRE_TRY(update(message));
  ByteBuffer output = output_buffer(size());
  GYRE_TRY(finish({output.data(), output.size()}));
  return output;
}

Outcome<ByteBuffer> hash_once(const std::string& algorithm, const SecureBytes& data,
                              std::optional<uint32_t> length) {
  const auto hash = GYRE_TRY(Hash::create(algorithm));
  ByteBuffer output = output_buffer(length.value_or(hash->size()));
  GYRE_TRY(hash->update(data.bytes()));
  GYRE_TRY(hash->finish({output.data(), output.size()}));
  return output;
}

Outcome<ByteBuffer> mac_once(const MacSettings& settings, const SecureBytes& key,
                             const SecureBytes& data) {
  return GYRE_TRY(Mac::create(settings))->authenticate(key, data.bytes());
}

Outcome<ByteBuffer> hmac_once(const std::string& digest, const SecureBytes& key,
                              const SecureBytes& data) {
  // Making a Mac takes longer than using it, so each thread keeps its last.
  thread_local std::string last_digest;
  thread_local std::shared_ptr<Mac> last;
  if (!last || digest != last_digest) {
    last = GYRE_TRY(Mac::create({.algorithm = "HMAC", .digest = digest}));
    last_digest = digest;
  }
  return last->authenticate(key, data.bytes());
}

Outcome<bool> verify_hmac(const std::string& digest, const SecureBytes& key,
                          const SecureBytes& data, const SecureBytes& claimed) {
  const SecureBytes actual(GYRE_TRY(hmac_once(digest, key, data)));
  return equal_in_constant_time(actual.bytes(), claimed.bytes());
}

bool equal_in_constant_time(Bytes a, Bytes b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace gyre::crypto
