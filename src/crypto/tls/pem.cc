#include "crypto/tls/pem.h"

#include <openssl/err.h>
#include <openssl/pem.h>

namespace gyre::crypto::tls {

int give_passphrase(char* into, int room, int, void* passphrase) {
  if (!passphrase) return -1;
  const auto& text = *static_cast<const std::string*>(passphrase);
  return std::cmp_greater(text.size(), room) ? -1 : static_cast<int>(text.copy(into, room));
}

bool ran_out_of_pem() {
  const unsigned long last = ERR_peek_last_error();
  if (ERR_GET_LIB(last) != ERR_LIB_PEM || ERR_GET_REASON(last) != PEM_R_NO_START_LINE) return false;
  ERR_clear_error();
  return true;
}

Outcome<void> read_certificates(Bytes text, std::vector<X509Pointer>& found) {
  const Bio source = reading_bio(text);
  while (X509* next = PEM_read_bio_X509_AUX(source.get(), nullptr, give_passphrase, nullptr)) {
    found.emplace_back(next);
  }
  GYRE_OPENSSL(ran_out_of_pem());
  return {};
}

namespace {

Outcome<std::vector<std::string>> split(const Bio& source) {
  GYRE_OPENSSL(source.get());
  std::vector<std::string> blocks;
  unsigned char* der = nullptr;
  long size = 0;
  while (PEM_bytes_read_bio(&der, &size, nullptr, PEM_STRING_X509, source.get(), give_passphrase,
                            nullptr) > 0) {
    const Bio block = writing_bio();
    PEM_write_bio(block.get(), PEM_STRING_X509, "", der, size);
    OPENSSL_free(der);
    blocks.emplace_back(written_to(block));
  }
  GYRE_OPENSSL(ran_out_of_pem());
  return blocks;
}

}  // namespace

Outcome<std::vector<std::string>> split_certificates(Bytes text) {
  return split(reading_bio(text));
}

Outcome<std::vector<std::string>> split_certificate_file(const std::string& path) {
  return split(Bio(BIO_new_file(path.c_str(), "re")));
}

}  // namespace gyre::crypto::tls
