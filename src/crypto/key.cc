#include "crypto/key.h"

#include <openssl/core_names.h>
#include <openssl/objects.h>
#include <openssl/param_build.h>

#include <array>
#include <cctype>

#include "crypto/algorithms.h"
#include "crypto/bignum.h"
#include "crypto/curve.h"

namespace gyre::crypto {
namespace {

std::string digest_name(const std::string& name) {
  const auto digest = find_digest(name);
  return digest ? OBJ_nid2ln(EVP_MD_get_type(*digest)) : name;
}

}  // namespace

Outcome<SharedKey> Key::adopt(EVP_PKEY* made) {
  GYRE_OPENSSL(made);
  // Decoders leave errors from the formats that they tried first.
  const DiscardErrors discard;
  return std::make_shared<Key>(Pkey(made));
}

Outcome<SharedKey> Key::from_parts(const KeyParts& parts) {
  const CPointer<OSSL_PARAM_BLD, OSSL_PARAM_BLD_free> builder(OSSL_PARAM_BLD_new());
  if (parts.curve) {
    const char* name = OBJ_nid2sn(GYRE_TRY(find_curve(*parts.curve)));
    GYRE_OPENSSL(
        OSSL_PARAM_BLD_push_utf8_string(builder.get(), OSSL_PKEY_PARAM_GROUP_NAME, name, 0));
  }
  std::vector<Bignum> numbers;
  for (const auto& [name, bytes] : parts.numbers) {
    const BIGNUM* number = numbers.emplace_back(to_bignum(bytes.bytes())).get();
    GYRE_OPENSSL(number && OSSL_PARAM_BLD_push_BN(builder.get(), name.c_str(), number) == 1);
  }
  for (const auto& [name, bytes] : parts.octets) {
    GYRE_OPENSSL(
        OSSL_PARAM_BLD_push_octet_string(builder.get(), name.c_str(), bytes.data(), bytes.size()));
  }
  const CPointer<OSSL_PARAM, OSSL_PARAM_free> params(OSSL_PARAM_BLD_to_param(builder.get()));
  const PkeyContext context(EVP_PKEY_CTX_new_from_name(nullptr, parts.algorithm.c_str(), nullptr));
  GYRE_OPENSSL(params && context && EVP_PKEY_fromdata_init(context.get()) == 1);
  EVP_PKEY* made = nullptr;
  EVP_PKEY_fromdata(context.get(), &made, EVP_PKEY_KEYPAIR, params.get());
  for (OSSL_PARAM* param = params.get(); param->key; param++)
    OPENSSL_cleanse(param->data, param->data_size);
  return adopt(made);
}

std::optional<std::string> Key::type() const {
  const char* name = EVP_PKEY_get0_type_name(get());
  if (!name || is("SM2") || is("DHX")) return std::nullopt;
  std::string lower = name;
  for (char& c : lower) c = static_cast<char>(std::tolower(c));
  return lower;
}

KeyDetails Key::details() const {
  const DiscardErrors discard;
  KeyDetails details;
  if (is_rsa() || is("DSA")) details.modulus_length = bits();
  if (is_rsa()) details.public_exponent = number(OSSL_PKEY_PARAM_RSA_E, 0);
  if (is("RSA-PSS")) add_pss_details(details);
  if (is("EC")) details.named_curve = text(OSSL_PKEY_PARAM_GROUP_NAME);
  if (const auto q = is("DSA") ? number(OSSL_PKEY_PARAM_FFC_Q, 0) : std::nullopt) {
    details.divisor_length = BN_num_bits(to_bignum(q->bytes()).get());
  }
  return details;
}

void Key::add_pss_details(KeyDetails& details) const {
  // Only a restricted key has a salt length. Its digests are left out when they are the default.
  int salt_length = 0;
  if (EVP_PKEY_get_int_param(get(), OSSL_PKEY_PARAM_RSA_PSS_SALTLEN, &salt_length) != 1) return;
  details.salt_length = salt_length;
  details.hash = digest_name(text(OSSL_PKEY_PARAM_RSA_DIGEST).value_or("sha1"));
  details.mgf1_hash = digest_name(text(OSSL_PKEY_PARAM_RSA_MGF1_DIGEST).value_or("sha1"));
}

bool Key::equals(Key& other) const {
  const DiscardErrors discard;
  return EVP_PKEY_eq(get(), other.get()) == 1;
}

bool Key::is_consistent(bool with_private) const {
  const DiscardErrors discard;
  return (with_private ? EVP_PKEY_check : EVP_PKEY_public_check_quick)(new_context().get()) == 1;
}

std::optional<ByteBuffer> Key::number(const std::string& name, int width) const {
  const DiscardErrors discard;
  BIGNUM* found = nullptr;
  if (EVP_PKEY_get_bn_param(get(), name.c_str(), &found) != 1) return std::nullopt;
  return to_bytes(Bignum(found).get(), width);
}

std::optional<ByteBuffer> Key::octets(const std::string& name) const {
  const DiscardErrors discard;
  size_t size = 0;
  if (EVP_PKEY_get_octet_string_param(get(), name.c_str(), nullptr, 0, &size) != 1)
    return std::nullopt;
  ByteBuffer bytes = output_buffer(size);
  if (EVP_PKEY_get_octet_string_param(get(), name.c_str(), bytes.data(), size, &size) != 1)
    return std::nullopt;
  bytes.truncate(size);
  return bytes;
}

std::optional<std::string> Key::text(const char* name) const {
  std::array<char, 80> value{};
  if (EVP_PKEY_get_utf8_string_param(get(), name, value.data(), value.size(), nullptr) != 1 ||
      value[0] == '\0')
    return std::nullopt;
  return value.data();
}

}  // namespace gyre::crypto
