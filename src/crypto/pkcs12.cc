#include "crypto/pkcs12.h"

#include <openssl/pkcs12.h>

#include "crypto/bio.h"

namespace gyre::crypto {

Outcome<Pkcs12> parse_pkcs12(Bytes der, std::string_view passphrase) {
  const DiscardErrors discard;
  const CPointer<PKCS12, PKCS12_free> archive(d2i_PKCS12_bio(reading_bio(der).get(), nullptr));
  if (!archive)
    return fail("ERR_CRYPTO_OPERATION_FAILED", "Input is not a valid PKCS#12 structure");

  std::string terminated(passphrase);
  EVP_PKEY* key = nullptr;
  X509* certificate = nullptr;
  STACK_OF(X509)* others = nullptr;
  const int status = PKCS12_parse(archive.get(), terminated.c_str(), &key, &certificate, &others);
  OPENSSL_cleanse(terminated.data(), terminated.size());

  Pkcs12 contents{Pkey(key), X509Pointer(certificate)};
  for (int i = 0; i < sk_X509_num(others); i++)
    contents.others.emplace_back(sk_X509_value(others, i));
  sk_X509_free(others);
  GYRE_OPENSSL(status);
  return contents;
}

}  // namespace gyre::crypto
