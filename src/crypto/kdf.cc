#include "crypto/kdf.h"

#include <openssl/evp.h>
#include <openssl/kdf.h>

#include "base/c_pointer.h"
#include "crypto/algorithms.h"
#include "crypto/params.h"
#include "crypto/pbkdf2.h"
#include "crypto/settings.h"

namespace gyre::crypto {

Outcome<ByteBuffer> derive(const char* algorithm, Params& params, size_t length) {
  ByteBuffer output = output_buffer(length);
  if (length == 0) return output;
  const CPointer<EVP_KDF, EVP_KDF_free> kdf(EVP_KDF_fetch(nullptr, algorithm, nullptr));
  const CPointer<EVP_KDF_CTX, EVP_KDF_CTX_free> context(EVP_KDF_CTX_new(kdf.get()));
  GYRE_OPENSSL(context && EVP_KDF_derive(context.get(), output.data(), length, params.get()) == 1);
  return output;
}

Outcome<ByteBuffer> pbkdf2(const std::string& digest, const SecureBytes& password,
                           const SecureBytes& salt, uint32_t iterations, uint32_t length) {
  const EVP_MD* hash = GYRE_TRY(find_digest(digest));
  // In FIPS mode, all of a derivation must happen inside the validated provider.
  if (iterations > 0 && !fips_enabled()) {
    ByteBuffer output = output_buffer(length);
    if (pbkdf2_by_blocks(hash, password.bytes(), salt.bytes(), iterations, {output.data(), length}))
      return output;
  }
  Params params;
  params.text(OSSL_KDF_PARAM_DIGEST, EVP_MD_get0_name(hash))
      .bytes(OSSL_KDF_PARAM_PASSWORD, password.bytes())
      .bytes(OSSL_KDF_PARAM_SALT, salt.bytes())
      .number(OSSL_KDF_PARAM_ITER, iterations)
      .number(OSSL_KDF_PARAM_PKCS5, 1);  // Without the lower bounds of SP 800-132.
  return derive("PBKDF2", params, length);
}

Outcome<ByteBuffer> hkdf(const std::string& digest, const SecureBytes& key, const SecureBytes& salt,
                         const SecureBytes& info, uint32_t length) {
  Params params;
  params.text(OSSL_KDF_PARAM_DIGEST, EVP_MD_get0_name(GYRE_TRY(find_digest(digest))))
      .bytes(OSSL_KDF_PARAM_KEY, key.bytes())
      .bytes(OSSL_KDF_PARAM_SALT, salt.bytes())
      .bytes(OSSL_KDF_PARAM_INFO, info.bytes());
  return derive("HKDF", params, length);
}

Outcome<void> check_scrypt_cost(const ScryptCost& cost) {
  // With nowhere to put a key, this only checks.
  if (EVP_PBE_scrypt(nullptr, 0, nullptr, 0, cost.n, cost.r, cost.p, cost.max_memory, nullptr, 0) ==
      1)
    return {};
  return fail_range("ERR_CRYPTO_INVALID_SCRYPT_PARAMS",
                    "Invalid scrypt params: " + fail_openssl().error().message);
}

Outcome<ByteBuffer> scrypt(const ScryptCost& cost, const SecureBytes& password,
                           const SecureBytes& salt, uint32_t length) {
  Params params;
  params.bytes(OSSL_KDF_PARAM_PASSWORD, password.bytes())
      .bytes(OSSL_KDF_PARAM_SALT, salt.bytes())
      .number(OSSL_KDF_PARAM_SCRYPT_N, cost.n)
      .number(OSSL_KDF_PARAM_SCRYPT_R, cost.r)
      .number(OSSL_KDF_PARAM_SCRYPT_P, cost.p)
      .number(OSSL_KDF_PARAM_SCRYPT_MAXMEM, cost.max_memory);
  return derive("SCRYPT", params, length);
}

Outcome<ByteBuffer> argon2(const Argon2Input& input, uint32_t length) {
  Params params;
  params.bytes(OSSL_KDF_PARAM_PASSWORD, input.message.bytes())
      .bytes(OSSL_KDF_PARAM_SALT, input.nonce.bytes())
      .number(OSSL_KDF_PARAM_ARGON2_LANES, input.lanes)
      .number(OSSL_KDF_PARAM_ARGON2_MEMCOST, input.memory_kib)
      .number(OSSL_KDF_PARAM_ITER, input.passes);
  if (input.secret) params.bytes(OSSL_KDF_PARAM_SECRET, input.secret->bytes());
  if (input.associated_data) params.bytes(OSSL_KDF_PARAM_ARGON2_AD, input.associated_data->bytes());
  return derive(input.variant.c_str(), params, length);
}

}  // namespace gyre::crypto
