#include "crypto/keygen.h"

#include <openssl/dh.h>
#include <openssl/err.h>
#include <strings.h>

#include "crypto/algorithms.h"
#include "crypto/bignum.h"
#include "crypto/curve.h"
#include "crypto/params.h"

namespace gyre::crypto {
namespace {

PkeyContext context_for(const KeygenSettings& settings) {
  return PkeyContext(EVP_PKEY_CTX_new_from_name(nullptr, settings.algorithm.c_str(), nullptr));
}

Outcome<SharedKey> generate(const PkeyContext& context, int (*init)(EVP_PKEY_CTX*),
                            Params& params) {
  GYRE_OPENSSL(context && init(context.get()) == 1);
  GYRE_OPENSSL(!params.get()->key || EVP_PKEY_CTX_set_params(context.get(), params.get()) == 1);
  EVP_PKEY* made = nullptr;
  EVP_PKEY_generate(context.get(), &made);
  return Key::adopt(made);
}

}  // namespace

Outcome<SharedKey> generate_domain(const KeygenSettings& settings) {
  Params params;
  params.number(OSSL_PKEY_PARAM_FFC_PBITS, settings.bits.value_or(0));
  if (settings.divisor_bits) params.number(OSSL_PKEY_PARAM_FFC_QBITS, *settings.divisor_bits);
  if (settings.generator) params.number(OSSL_PKEY_PARAM_DH_GENERATOR, *settings.generator);
  return generate(context_for(settings), EVP_PKEY_paramgen_init, params);
}

Outcome<SharedKey> generate_key_pair(const KeygenSettings& settings) {
  Params params;
  if (settings.algorithm == "dh" || settings.algorithm == "dsa") {
    const SharedKey domain =
        settings.domain ? *settings.domain : GYRE_TRY(generate_domain(settings));
    return generate(domain->new_context(), EVP_PKEY_keygen_init, params);
  }
  if (settings.bits) params.number(OSSL_PKEY_PARAM_RSA_BITS, *settings.bits);
  if (settings.public_exponent) params.number(OSSL_PKEY_PARAM_RSA_E, *settings.public_exponent);
  if (settings.hash)
    params.text(OSSL_PKEY_PARAM_RSA_DIGEST,
                EVP_MD_get0_name(GYRE_TRY(find_digest(*settings.hash))));
  if (settings.mgf1_hash)
    params.text(OSSL_PKEY_PARAM_RSA_MGF1_DIGEST,
                EVP_MD_get0_name(GYRE_TRY(find_digest(*settings.mgf1_hash))));
  if (settings.salt_length) params.number(OSSL_PKEY_PARAM_RSA_PSS_SALTLEN, *settings.salt_length);
  if (settings.curve)
    params.text(OSSL_PKEY_PARAM_GROUP_NAME, OBJ_nid2sn(GYRE_TRY(find_curve(*settings.curve))));
  if (settings.explicit_curve)
    params.text(OSSL_PKEY_PARAM_EC_ENCODING, *settings.explicit_curve
                                                 ? OSSL_PKEY_EC_ENCODING_EXPLICIT
                                                 : OSSL_PKEY_EC_ENCODING_GROUP);
  return generate(context_for(settings), EVP_PKEY_keygen_init, params);
}

Outcome<ByteBuffer> modp_prime(const std::string& group) {
  static constexpr std::pair<const char*, BIGNUM* (*)(BIGNUM*)> kGroups[] = {
      {"modp1", BN_get_rfc2409_prime_768},   {"modp2", BN_get_rfc2409_prime_1024},
      {"modp5", BN_get_rfc3526_prime_1536},  {"modp14", BN_get_rfc3526_prime_2048},
      {"modp15", BN_get_rfc3526_prime_3072}, {"modp16", BN_get_rfc3526_prime_4096},
      {"modp17", BN_get_rfc3526_prime_6144}, {"modp18", BN_get_rfc3526_prime_8192}};
  for (const auto& [name, prime] : kGroups) {
    if (strcasecmp(name, group.c_str()) == 0) return to_bytes(Bignum(prime(nullptr)).get());
  }
  return fail("ERR_CRYPTO_UNKNOWN_DH_GROUP", "Unknown DH group");
}

int domain_faults(Key& domain) {
  static constexpr std::pair<int, int> kFlags[] = {
      {DH_R_CHECK_P_NOT_PRIME, DH_CHECK_P_NOT_PRIME},
      {DH_R_CHECK_P_NOT_SAFE_PRIME, DH_CHECK_P_NOT_SAFE_PRIME},
      {DH_R_UNABLE_TO_CHECK_GENERATOR, DH_UNABLE_TO_CHECK_GENERATOR},
      {DH_R_NOT_SUITABLE_GENERATOR, DH_NOT_SUITABLE_GENERATOR},
      {DH_R_MODULUS_TOO_SMALL, DH_MODULUS_TOO_SMALL},
      {DH_R_MODULUS_TOO_LARGE, DH_MODULUS_TOO_LARGE}};
  // It reports each fault as an error.
  EVP_PKEY_param_check(domain.new_context().get());
  int faults = 0;
  while (const unsigned long error = ERR_get_error()) {
    for (const auto& [reason, flag] : kFlags) {
      if (ERR_GET_LIB(error) == ERR_LIB_DH && ERR_GET_REASON(error) == reason) faults |= flag;
    }
  }
  return faults;
}

}  // namespace gyre::crypto
