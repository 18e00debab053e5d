#include "crypto/certificate.h"

#include "bindings/crypto/convert.h"
#include "crypto/pkcs12.h"

namespace gyre {

using crypto::Certificate;
using crypto::CertificateFields;
using crypto::Spkac;

template <>
constexpr auto engine::kFields<CertificateFields> =
    std::tuple{field("subject", &CertificateFields::subject),
               field("issuer", &CertificateFields::issuer),
               field("subjectFields", &CertificateFields::subject_fields),
               field("issuerFields", &CertificateFields::issuer_fields),
               field("subjectAltName", &CertificateFields::subject_alt_name),
               field("infoAccess", &CertificateFields::info_access),
               field("validFrom", &CertificateFields::valid_from),
               field("validTo", &CertificateFields::valid_to),
               field("validFromMs", &CertificateFields::valid_from_ms),
               field("validToMs", &CertificateFields::valid_to_ms),
               field("fingerprint", &CertificateFields::fingerprint),
               field("fingerprint256", &CertificateFields::fingerprint256),
               field("fingerprint512", &CertificateFields::fingerprint512),
               field("keyUsage", &CertificateFields::key_usage),
               field("serialNumber", &CertificateFields::serial_number),
               field("signatureAlgorithm", &CertificateFields::signature_algorithm),
               field("signatureAlgorithmOid", &CertificateFields::signature_algorithm_oid),
               field("ca", &CertificateFields::ca),
               field("nistCurve", &CertificateFields::nist_curve)};
template <>
constexpr auto engine::kFields<Spkac> =
    std::tuple{field("publicKeyPem", &Spkac::public_key_pem), field("challenge", &Spkac::challenge),
               field("verified", &Spkac::verified)};

namespace {

// The key, and the certificates in DER.
using Bundle = std::tuple<std::optional<crypto::SharedKey>, std::optional<ByteBuffer>,
                          std::vector<ByteBuffer>>;

crypto::Outcome<Bundle> parse_pkcs12(Bytes der, const crypto::SecureBytes& passphrase) {
  crypto::Pkcs12 contents = GYRE_TRY(crypto::parse_pkcs12(der, as_text(passphrase.bytes())));
  Bundle bundle;
  auto& [key, certificate, others] = bundle;
  if (contents.key) key = std::make_shared<crypto::Key>(std::move(contents.key));
  if (contents.certificate) certificate = Certificate(std::move(contents.certificate)).der();
  for (crypto::X509Pointer& other : contents.others)
    others.push_back(Certificate(std::move(other)).der());
  return bundle;
}

constexpr engine::Export kExports[] = {
    engine::type<std::shared_ptr<Certificate>>("Certificate"),
    engine::type<CertificateFields>("CertificateFields"),
    engine::constant("ALWAYS_CHECK_SUBJECT", X509_CHECK_FLAG_ALWAYS_CHECK_SUBJECT),
    engine::constant("NEVER_CHECK_SUBJECT", X509_CHECK_FLAG_NEVER_CHECK_SUBJECT),
    engine::constant("NO_WILDCARDS", X509_CHECK_FLAG_NO_WILDCARDS),
    engine::constant("NO_PARTIAL_WILDCARDS", X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS),
    engine::constant("MULTI_LABEL_WILDCARDS", X509_CHECK_FLAG_MULTI_LABEL_WILDCARDS),
    engine::constant("SINGLE_LABEL_SUBDOMAINS", X509_CHECK_FLAG_SINGLE_LABEL_SUBDOMAINS),
    engine::function<Certificate::parse>("parse(pemOrDer)"),
    engine::function<&Certificate::fields>("fields(certificate)"),
    engine::function<&Certificate::der>("der(certificate)"),
    engine::function<&Certificate::pem>("pem(certificate)"),
    engine::function<&Certificate::public_key>("publicKey(certificate)"),
    engine::function<&Certificate::encoded_key>("encodedKey(certificate, withAlgorithm)"),
    engine::function<&Certificate::match_host>("matchHost(certificate, host, flags)"),
    engine::function<&Certificate::matches_email>("matchesEmail(certificate, email, flags)"),
    engine::function<&Certificate::matches_ip>("matchesIp(certificate, ip, flags)"),
    engine::function<&Certificate::issued_by>("issuedBy(certificate, issuer)"),
    engine::function<&Certificate::has_private_key>("hasPrivateKey(certificate, key)"),
    engine::function<&Certificate::signed_by>("signedBy(certificate, key)"),
    engine::function<parse_pkcs12>("parsePkcs12(der, passphrase) -> [key, certificate, others]"),
    engine::function<crypto::parse_spkac>("parseSpkac(base64)"),
};
const engine::Binding kBinding("crypto-certificate", kExports);

}  // namespace
}  // namespace gyre
