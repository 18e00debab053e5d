#include "bindings/crypto/convert.h"
#include "crypto/curve.h"
#include "crypto/digest.h"
#include "crypto/key_codec.h"
#include "crypto/keygen.h"
#include "runtime/pooled.h"

namespace gyre {

using crypto::Key;
using crypto::KeyDetails;
using crypto::KeyEncoding;
using crypto::KeygenSettings;
using crypto::KeyParts;
using crypto::SecureBytes;

template <>
constexpr auto engine::kFields<KeyDetails> =
    std::tuple{field("modulusLength", &KeyDetails::modulus_length),
               field("publicExponent", &KeyDetails::public_exponent),
               field("hash", &KeyDetails::hash),
               field("mgf1Hash", &KeyDetails::mgf1_hash),
               field("saltLength", &KeyDetails::salt_length),
               field("divisorLength", &KeyDetails::divisor_length),
               field("namedCurve", &KeyDetails::named_curve)};
template <>
constexpr auto engine::kFields<KeyParts> =
    std::tuple{field("algorithm", &KeyParts::algorithm), field("curve", &KeyParts::curve),
               field("numbers", &KeyParts::numbers), field("octets", &KeyParts::octets)};
template <>
constexpr auto engine::kFields<KeyEncoding> = std::tuple{
    field("pem", &KeyEncoding::pem), field("structure", &KeyEncoding::structure),
    field("cipher", &KeyEncoding::cipher), field("passphrase", &KeyEncoding::passphrase)};
template <>
constexpr auto engine::kFields<KeygenSettings> =
    std::tuple{field("algorithm", &KeygenSettings::algorithm),
               field("bits", &KeygenSettings::bits),
               field("publicExponent", &KeygenSettings::public_exponent),
               field("hash", &KeygenSettings::hash),
               field("mgf1Hash", &KeygenSettings::mgf1_hash),
               field("saltLength", &KeygenSettings::salt_length),
               field("divisorBits", &KeygenSettings::divisor_bits),
               field("curve", &KeygenSettings::curve),
               field("explicitCurve", &KeygenSettings::explicit_curve),
               field("generator", &KeygenSettings::generator),
               field("domain", &KeygenSettings::domain)};

namespace {

std::shared_ptr<SecureBytes> create_secret(SecureBytes bytes) {
  return std::make_shared<SecureBytes>(std::move(bytes));
}

bool equal_secrets(SecureBytes& a, SecureBytes& b) {
  return crypto::equal_in_constant_time(a.bytes(), b.bytes());
}

constexpr engine::Export kExports[] = {
    engine::type<std::shared_ptr<Key>>("Key"),
    engine::enumeration<crypto::KeyStructure>("Structure"),
    engine::type<KeyEncoding>("KeyEncoding"),
    // Parts go by OpenSSL's names for them.
    engine::type<KeyParts>("KeyParts"),
    engine::type<KeyDetails>("KeyDetails"),
    engine::type<KeygenSettings>("KeygenSettings"),
    engine::function<create_secret>("createSecret(bytes)"),
    engine::function<&SecureBytes::bytes>("secretBytes(secret)"),
    engine::function<equal_secrets>("equalSecrets(a, b)"),
    engine::function<crypto::read_private_key>("readPrivateKey(data, encoding)"),
    engine::function<crypto::read_public_key>("readPublicKey(data, encoding)"),
    engine::function<crypto::write_key>("writeKey(key, withPrivate, encoding)"),
    engine::function<Key::from_parts>("keyFromParts(parts)"),
    engine::function<&Key::number>("keyNumber(key, name, width)"),
    engine::function<&Key::octets>("keyOctets(key, name)"),
    engine::function<&Key::type>("keyType(key)"),
    engine::function<&Key::details>("keyDetails(key)"),
    engine::function<&Key::bits>("keyBits(key)"),
    engine::function<&Key::equals>("equalKeys(a, b)"),
    engine::function<&Key::is_consistent>("isConsistent(key, withPrivate)"),
    engine::function<crypto::generate_key_pair>("generateKeyPairSync(settings)"),
    runtime::pooled<crypto::generate_key_pair>("generateKeyPair(settings)"),
    engine::function<crypto::generate_domain>("generateDomain(settings)"),
    engine::function<crypto::modp_prime>("modpPrime(group)"),
    engine::function<crypto::domain_faults>("domainFaults(domain)"),
    // Throws if there is no such curve.
    engine::function<crypto::find_curve>("findCurve(name)"),
    engine::function<crypto::convert_point>("convertPoint(curve, point, form)"),
    engine::function<crypto::public_point>("publicPoint(curve, privateScalar)"),
};
const engine::Binding kBinding("crypto-keys", kExports);

}  // namespace
}  // namespace gyre
