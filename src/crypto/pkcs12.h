#pragma once

#include "crypto/certificate.h"

namespace gyre::crypto {

// What a .pfx or .p12 file holds. The first two may be null.
struct Pkcs12 {
  Pkey key;
  X509Pointer certificate;
  std::vector<X509Pointer> others;
};

Outcome<Pkcs12> parse_pkcs12(Bytes der, std::string_view passphrase);

}  // namespace gyre::crypto
