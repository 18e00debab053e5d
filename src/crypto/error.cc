#include "crypto/error.h"

#include <openssl/err.h>

#include <array>
#include <cctype>

namespace gyre::crypto {
namespace {

std::string_view code_prefix(int library) {
#define GYRE_LIBRARY(name) {ERR_LIB_##name, "ERR_OSSL_" #name "_"}
  static constexpr std::pair<int, std::string_view> kPrefixes[] = {
      {ERR_LIB_SSL, "ERR_SSL_"}, GYRE_LIBRARY(ASN1),   GYRE_LIBRARY(BIO),  GYRE_LIBRARY(BN),
      GYRE_LIBRARY(BUF),         GYRE_LIBRARY(CMS),    GYRE_LIBRARY(CONF), GYRE_LIBRARY(CRYPTO),
      GYRE_LIBRARY(DH),          GYRE_LIBRARY(DSA),    GYRE_LIBRARY(DSO),  GYRE_LIBRARY(EC),
      GYRE_LIBRARY(EVP),         GYRE_LIBRARY(OBJ),    GYRE_LIBRARY(OCSP), GYRE_LIBRARY(PEM),
      GYRE_LIBRARY(PKCS7),       GYRE_LIBRARY(PKCS12), GYRE_LIBRARY(RAND), GYRE_LIBRARY(RSA),
      GYRE_LIBRARY(SYS),         GYRE_LIBRARY(UI),     GYRE_LIBRARY(X509), GYRE_LIBRARY(X509V3),
  };
#undef GYRE_LIBRARY
  for (const auto& [known, prefix] : kPrefixes) {
    if (known == library) return prefix;
  }
  return "ERR_OSSL_";
}

std::string describe(unsigned long entry) {
  std::array<char, 256> text{};
  ERR_error_string_n(entry, text.data(), text.size());
  return text.data();
}

}  // namespace

OpenSslFailure fail_openssl(std::string_view otherwise) {
  const unsigned long oldest = ERR_get_error();
  if (oldest == 0)
    return OpenSslFailure(fail("ERR_CRYPTO_OPERATION_FAILED", std::string(otherwise)).error());

  OpenSslError error;
  error.message = describe(oldest);
  if (const char* library = ERR_lib_error_string(oldest)) error.library = library;
  if (const char* reason = ERR_reason_error_string(oldest)) {
    error.reason = reason;
    error.code = code_prefix(ERR_GET_LIB(oldest));
    for (const char c : error.reason)
      error.code += c == ' ' ? '_' : static_cast<char>(std::toupper(c));
  }
  while (const unsigned long later = ERR_get_error()) {
    error.stack.insert(error.stack.begin(), describe(later));
  }
  return OpenSslFailure(std::move(error));
}

DiscardErrors::~DiscardErrors() { ERR_clear_error(); }

}  // namespace gyre::crypto
