// Secure contexts and the default authorities.

#include "crypto/tls/context.h"

#include "bindings/crypto/convert.h"

namespace gyre {

using crypto::tls::ContextOptions;

template <>
constexpr auto engine::kFields<ContextOptions> = std::tuple{
    field("minVersion", &ContextOptions::min_version),
    field("maxVersion", &ContextOptions::max_version),
    field("flags", &ContextOptions::flags),
    field("ciphers", &ContextOptions::ciphers),
    field("suites", &ContextOptions::suites),
    field("groups", &ContextOptions::groups),
    field("signatureAlgorithms", &ContextOptions::signature_algorithms),
    field("sessionIdContext", &ContextOptions::session_id_context),
    field("sessionTimeout", &ContextOptions::session_timeout),
    field("defaultTrust", &ContextOptions::default_trust),
    field("partialChains", &ContextOptions::partial_chains),
};

namespace bindings {
namespace {

namespace tls = crypto::tls;
using tls::Context;

constexpr engine::Export kExports[] = {
    engine::function<Context::create>("create"),
    engine::function<&Context::add_chain>("addChain"),
    engine::function<&Context::add_key>("addKey"),
    engine::function<&Context::add_authorities>("addAuthorities"),
    engine::function<&Context::add_revocations>("addRevocations"),
    engine::function<&Context::set_dh_parameters>("setDhParameters"),
    engine::function<&Context::add_pkcs12>("addPkcs12"),
    engine::function<&Context::lacks_default_trust>("lacksDefaultTrust"),
    engine::function<&Context::set_default_trust>("setDefaultTrust"),
    engine::function<&Context::set_ticket_keys>("setTicketKeys"),
    engine::function<&Context::ticket_keys>("ticketKeys"),
    engine::function<&Context::certificate>("certificate"),
    engine::function<&Context::issuer>("issuer"),
    engine::function<tls::cipher_names>("cipherNames"),
    engine::function<tls::system_authorities>("systemAuthorities"),
    engine::function<tls::split_certificate_file>("splitCertificateFile"),
    engine::function<tls::split_certificates>("splitCertificates"),
    engine::function<tls::TrustStore::create>("createTrustStore"),
};
const engine::Binding kBinding("tls-context", kExports);

}  // namespace
}  // namespace bindings
}  // namespace gyre
