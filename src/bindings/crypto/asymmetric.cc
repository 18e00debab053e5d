#include "bindings/crypto/convert.h"
#include "crypto/exchange.h"
#include "crypto/signature.h"
#include "runtime/pooled.h"

namespace gyre {

using crypto::RsaSettings;
using crypto::SignatureSettings;

template <>
constexpr auto engine::kFields<SignatureSettings> =
    std::tuple{field("digest", &SignatureSettings::digest),
               field("prehashed", &SignatureSettings::prehashed),
               field("p1363", &SignatureSettings::p1363),
               field("padding", &SignatureSettings::padding),
               field("saltLength", &SignatureSettings::salt_length),
               field("context", &SignatureSettings::context)};
template <>
constexpr auto engine::kFields<RsaSettings> = std::tuple{
    field("operation", &RsaSettings::operation), field("padding", &RsaSettings::padding),
    field("oaepHash", &RsaSettings::oaep_hash), field("oaepLabel", &RsaSettings::oaep_label)};

namespace {

constexpr engine::Export kExports[] = {
    engine::type<SignatureSettings>("SignatureSettings"),
    engine::enumeration<crypto::RsaOperation>("RsaOperation"),
    engine::type<RsaSettings>("RsaSettings"),
    engine::function<crypto::sign>("signSync(key, settings, data)"),
    runtime::pooled<crypto::sign>("sign(key, settings, data)"),
    engine::function<crypto::verify>("verifySync(key, settings, data, signature)"),
    runtime::pooled<crypto::verify>("verify(key, settings, data, signature)"),
    engine::function<crypto::rsa_crypt>("rsaCryptSync(key, settings, data)"),
    runtime::pooled<crypto::rsa_crypt>("rsaCrypt(key, settings, data)"),
    engine::function<crypto::agree>("agreeSync(own, peer)"),
    runtime::pooled<crypto::agree>("agree(own, peer)"),
    engine::function<crypto::encapsulate>("encapsulateSync(key) -> [sharedKey, ciphertext]"),
    runtime::pooled<crypto::encapsulate>("encapsulate(key) -> [sharedKey, ciphertext]"),
    engine::function<crypto::decapsulate>("decapsulateSync(key, ciphertext)"),
    runtime::pooled<crypto::decapsulate>("decapsulate(key, ciphertext)"),
};
const engine::Binding kBinding("crypto-asymmetric", kExports);

}  // namespace
}  // namespace gyre
