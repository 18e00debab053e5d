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
    engine::function<crypto::sign>("signSync"),
    runtime::pooled<crypto::sign>("sign"),
    engine::function<crypto::verify>("verifySync"),
    runtime::pooled<crypto::verify>("verify"),
    engine::function<crypto::rsa_crypt>("rsaCryptSync"),
    runtime::pooled<crypto::rsa_crypt>("rsaCrypt"),
    engine::function<crypto::agree>("agreeSync"),
    runtime::pooled<crypto::agree>("agree"),
    engine::function<crypto::encapsulate>("encapsulateSync"),
    runtime::pooled<crypto::encapsulate>("encapsulate"),
    engine::function<crypto::decapsulate>("decapsulateSync"),
    runtime::pooled<crypto::decapsulate>("decapsulate"),
};
const engine::Binding kBinding("crypto-asymmetric", kExports);

}  // namespace
}  // namespace gyre
