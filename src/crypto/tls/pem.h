#pragma once

// Certificates in and out of their encodings.

#include <openssl/x509.h>

#include <string>
#include <vector>

#include "crypto/bio.h"
#include "crypto/certificate.h"

namespace gyre::crypto::tls {

// A pem_password_cb whose argument is a std::string, or null. OpenSSL's own would prompt.
int give_passphrase(char* into, int room, int, void* passphrase);
// Whether the last read failed only because no block was left. If so, empties the error queue.
bool ran_out_of_pem();

// Adds each certificate of the text to `found`, up to the first that is damaged.
Outcome<void> read_certificates(Bytes text, std::vector<X509Pointer>& found);
// Each certificate of the text in its standard form, without decoding it.
Outcome<std::vector<std::string>> split_certificates(Bytes text);
Outcome<std::vector<std::string>> split_certificate_file(const std::string& path);

// What an i2d function makes of `object`. Empty if that is null.
template <class T>
ByteBuffer to_der(int (*encode)(const T*, unsigned char**), const std::type_identity_t<T>* object) {
  ByteBuffer der;
  const int size = object ? encode(object, nullptr) : 0;
  if (size <= 0) return der;
  unsigned char* next = der.reserve(size).data();
  der.commit(encode(object, &next));
  return der;
}

}  // namespace gyre::crypto::tls
