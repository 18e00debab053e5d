// Secure contexts and the default authorities.

#include "crypto/tls/context.h"

#include "bindings/crypto/convert.h"

namespace gyre {

using crypto::tls::ContextOptions;

template <>
constexpr auto engine::kFields<ContextOptions> = std::tuple{
    // As on the wire.
    field("minVersion", &ContextOptions::min_version),
    field("maxVersion", &ContextOptions::max_version),
    // SSL_OP_*.
    field("flags", &ContextOptions::flags),
    // Up to TLS 1.2. Empty for none.
    field("ciphers", &ContextOptions::ciphers),
    // For TLS 1.3. Empty for OpenSSL's choice.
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

// Certificates, keys and lists are PEM unless a name says otherwise.
constexpr engine::Export kExports[] = {
    engine::type<std::shared_ptr<Context>>("Context"),
    engine::type<std::shared_ptr<tls::TrustStore>>("TrustStore"),
    engine::type<ContextOptions>("ContextOptions"),
    engine::function<Context::create>("create(options)"),
    engine::function<&Context::add_chain>("addChain(context, text)"),
    engine::function<&Context::add_key>("addKey(context, text, passphrase)"),
    engine::function<&Context::add_authorities>("addAuthorities(context, text)"),
    engine::function<&Context::add_revocations>("addRevocations(context, text)"),
    // With no text, they suit the key. Returns their size in bits, or 0 if that is not known.
    engine::function<&Context::set_dh_parameters>("setDhParameters(context, text)"),
    engine::function<&Context::add_pkcs12>("addPkcs12(context, der, passphrase)"),
    // Whether setDefaultTrust() must be called before a peer is verified.
    engine::function<&Context::lacks_default_trust>("lacksDefaultTrust(context)"),
    engine::function<&Context::set_default_trust>("setDefaultTrust(context, store)"),
    engine::function<&Context::set_ticket_keys>("setTicketKeys(context, keys)"),
    engine::function<&Context::ticket_keys>("ticketKeys(context)"),
    // As DER; empty if there is none.
    engine::function<&Context::certificate>("certificate(context)"),
    engine::function<&Context::issuer>("issuer(context)"),
    engine::function<tls::cipher_names>("cipherNames()"),
    // The arguments are SSL_CERT_FILE and SSL_CERT_DIR.
    engine::function<tls::system_authorities>("systemAuthorities(file, folders)"),
    engine::function<tls::split_certificate_file>("splitCertificateFile(path)"),
    engine::function<tls::split_certificates>("splitCertificates(text)"),
    // Skips an authority that is damaged, unless `strict`.
    engine::function<tls::TrustStore::create>("createTrustStore(authorities, strict)"),
};
const engine::Binding kBinding("tls-context", kExports);

}  // namespace
}  // namespace bindings
}  // namespace gyre
