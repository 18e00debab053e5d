#include "crypto/certificate.h"

#include <openssl/ec.h>
#include <openssl/pem.h>

#include <array>
#include <cmath>
#include <ctime>

#include "crypto/algorithms.h"
#include "crypto/bignum.h"
#include "crypto/bio.h"

namespace gyre::crypto {
namespace {

std::string printed(auto print, auto* object) {
  const Bio output = writing_bio();
  print(output.get(), object);
  return std::string(written_to(output));
}

// Takes over a string that OpenSSL allocated.
std::string adopt_text(char* text) {
  std::string copy = text ? text : "";
  OPENSSL_free(text);
  return copy;
}

template <class T, auto kFree>
CPointer<T, kFree> extension(const X509* x509, int nid) {
  return CPointer<T, kFree>(static_cast<T*>(X509_get_ext_d2i(x509, nid, nullptr, nullptr)));
}

std::optional<std::string> alt_names(const X509* x509) {
  const auto names = extension<GENERAL_NAMES, GENERAL_NAMES_free>(x509, NID_subject_alt_name);
  if (!names) return std::nullopt;
  std::string text;
  for (int i = 0; i < sk_GENERAL_NAME_num(names.get()); i++) {
    text += (i > 0 ? ", " : "") + format_general_name(sk_GENERAL_NAME_value(names.get(), i));
  }
  return text;
}

std::optional<std::string> info_access(const X509* x509) {
  const auto list =
      extension<AUTHORITY_INFO_ACCESS, AUTHORITY_INFO_ACCESS_free>(x509, NID_info_access);
  if (!list) return std::nullopt;
  std::string text;
  for (int i = 0; i < sk_ACCESS_DESCRIPTION_num(list.get()); i++) {
    const ACCESS_DESCRIPTION* entry = sk_ACCESS_DESCRIPTION_value(list.get(), i);
    text += (i > 0 ? "\n" : "") + object_name(entry->method, false) + " - " +
            format_general_name(entry->location);
  }
  return text;
}

std::optional<std::vector<std::string>> key_usage(const X509* x509) {
  const auto list = extension<EXTENDED_KEY_USAGE, EXTENDED_KEY_USAGE_free>(x509, NID_ext_key_usage);
  if (!list) return std::nullopt;
  std::vector<std::string> purposes(sk_ASN1_OBJECT_num(list.get()));
  for (int i = 0; std::string& purpose : purposes)
    purpose = object_number(sk_ASN1_OBJECT_value(list.get(), i++));
  return purposes;
}

double to_milliseconds(const ASN1_TIME* time) {
  std::tm parts{};
  return ASN1_TIME_to_tm(time, &parts) == 1 ? static_cast<double>(timegm(&parts)) * 1000 : NAN;
}

std::string fingerprint(const X509* x509, const char* algorithm) {
  std::array<uint8_t, EVP_MAX_MD_SIZE> hash{};
  unsigned size = 0;
  const auto digest = find_digest(algorithm);
  if (!digest || X509_digest(x509, *digest, hash.data(), &size) != 1) return {};
  return adopt_text(OPENSSL_buf2hexstr(hash.data(), size));
}

std::optional<std::string> nist_curve(const Outcome<SharedKey>& key) {
  const auto curve = key ? (*key)->details().named_curve : std::nullopt;
  const char* name = curve ? EC_curve_nid2nist(OBJ_sn2nid(curve->c_str())) : nullptr;
  return name ? std::optional<std::string>(name) : std::nullopt;
}

// What an X509_check_* function returned.
Result<bool> to_match(int status, const std::string& name, const char* complaint) {
  const DiscardErrors discard;
  if (status < 0 || name.contains('\0')) return fail_type("ERR_INVALID_ARG_VALUE", complaint);
  return status == 1;
}

}  // namespace

Outcome<std::shared_ptr<Certificate>> Certificate::parse(Bytes data) {
  const uint8_t* cursor = data.data();
  X509Pointer x509(d2i_X509(nullptr, &cursor, static_cast<long>(data.size())));
  {
    const DiscardErrors discard;
  }
  const auto no_passphrase = [](char*, int, int, void*) { return -1; };
  if (!x509)
    x509.reset(PEM_read_bio_X509_AUX(reading_bio(data).get(), nullptr, no_passphrase, nullptr));
  GYRE_OPENSSL(x509.get());
  const DiscardErrors discard;
  return std::make_shared<Certificate>(std::move(x509));
}

CertificateFields Certificate::fields() const {
  const DiscardErrors discard;
  X509* x509 = get();
  const X509_ALGOR* signature = nullptr;
  X509_get0_signature(nullptr, &signature, x509);
  const int signature_nid = X509_get_signature_nid(x509);
  const Bignum serial(ASN1_INTEGER_to_BN(X509_get0_serialNumber(x509), nullptr));
  return {
      .subject = format_name(X509_get_subject_name(x509)),
      .issuer = format_name(X509_get_issuer_name(x509)),
      .subject_fields = name_fields(X509_get_subject_name(x509)),
      .issuer_fields = name_fields(X509_get_issuer_name(x509)),
      .subject_alt_name = alt_names(x509),
      .info_access = info_access(x509),
      .valid_from = printed(ASN1_TIME_print, X509_get0_notBefore(x509)),
      .valid_to = printed(ASN1_TIME_print, X509_get0_notAfter(x509)),
      .valid_from_ms = to_milliseconds(X509_get0_notBefore(x509)),
      .valid_to_ms = to_milliseconds(X509_get0_notAfter(x509)),
      .fingerprint = fingerprint(x509, "sha1"),
      .fingerprint256 = fingerprint(x509, "sha256"),
      .fingerprint512 = fingerprint(x509, "sha512"),
      .key_usage = key_usage(x509),
      .serial_number = adopt_text(serial ? BN_bn2hex(serial.get()) : nullptr),
      .signature_algorithm = signature_nid == NID_undef
                                 ? std::nullopt
                                 : std::optional<std::string>(OBJ_nid2ln(signature_nid)),
      .signature_algorithm_oid = object_number(signature->algorithm),
      .ca = X509_check_ca(x509) == 1,
      .nist_curve = nist_curve(public_key()),
  };
}

ByteBuffer Certificate::der() const { return ByteBuffer(as_bytes(printed(i2d_X509_bio, get()))); }

std::string Certificate::pem() const { return printed(PEM_write_bio_X509, get()); }

Outcome<SharedKey> Certificate::public_key() const { return Key::adopt(X509_get_pubkey(get())); }

ByteBuffer Certificate::encoded_key(bool with_algorithm) const {
  if (with_algorithm)
    return ByteBuffer(as_bytes(printed(i2d_X509_PUBKEY_bio, X509_get_X509_PUBKEY(get()))));
  const ASN1_BIT_STRING* bits = X509_get0_pubkey_bitstr(get());
  return ByteBuffer(Bytes(ASN1_STRING_get0_data(bits), ASN1_STRING_length(bits)));
}

Result<std::optional<std::string>> Certificate::match_host(const std::string& host,
                                                           unsigned flags) const {
  char* matched = nullptr;
  const int status = X509_check_host(get(), host.c_str(), host.size(), flags, &matched);
  std::string name = adopt_text(matched);
  if (!GYRE_TRY(to_match(status, host, "Invalid name"))) return std::nullopt;
  return name;
}

Result<bool> Certificate::matches_email(const std::string& email, unsigned flags) const {
  return to_match(X509_check_email(get(), email.c_str(), email.size(), flags), email,
                  "Invalid name");
}

Result<bool> Certificate::matches_ip(const std::string& ip, unsigned flags) const {
  return to_match(X509_check_ip_asc(get(), ip.c_str(), flags), ip, "Invalid IP");
}

bool Certificate::issued_by(Certificate& issuer) const {
  const DiscardErrors discard;
  return X509_check_issued(issuer.get(), get()) == X509_V_OK;
}

bool Certificate::has_private_key(Key& key) const {
  const DiscardErrors discard;
  return X509_check_private_key(get(), key.get()) == 1;
}

bool Certificate::signed_by(Key& key) const {
  const DiscardErrors discard;
  return X509_verify(get(), key.get()) == 1;
}

std::optional<Spkac> parse_spkac(Bytes base64) {
  // A length of 0 would mean a C string.
  if (base64.empty() || base64.size() > INT_MAX) return std::nullopt;
  const DiscardErrors discard;
  const CPointer<NETSCAPE_SPKI, NETSCAPE_SPKI_free> spki(
      NETSCAPE_SPKI_b64_decode(as_text(base64).data(), static_cast<int>(base64.size())));
  const Pkey key(spki ? NETSCAPE_SPKI_get_pubkey(spki.get()) : nullptr);
  if (!key) return std::nullopt;
  const ASN1_IA5STRING* challenge = spki->spkac->challenge;
  return Spkac{.public_key_pem = printed(PEM_write_bio_PUBKEY, key.get()),
               .challenge = std::string(
                   as_text(Bytes(ASN1_STRING_get0_data(challenge), ASN1_STRING_length(challenge)))),
               .verified = NETSCAPE_SPKI_verify(spki.get(), key.get()) == 1};
}

}  // namespace gyre::crypto
