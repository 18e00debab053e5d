#pragma once

#include <openssl/evp.h>
#include <openssl/ssl3.h>

#include "base/c_pointer.h"
#include "crypto/tls/keys.h"

namespace gyre::crypto::tls {

// The five bytes that begin a record.
struct RecordHeader {
  static constexpr size_t kSize = SSL3_RT_HEADER_LENGTH;

  explicit RecordHeader(Bytes record)
      : type(record[0]), version(record[1] << 8 | record[2]), size(record[3] << 8 | record[4]) {}

  uint8_t type;
  int version;
  size_t size;  // Of what follows.
};

// Encrypts or decrypts the records of one direction, under one key: RFC 8446, section 5.2, and RFC
// 5246, section 6.2.3.3. It keeps nothing from one record to the next.
class Protection {
 public:
  // Null on failure.
  static std::unique_ptr<Protection> create(Suite suite, const Traffic& traffic, bool seals);

  // Appends a whole record. `counter` makes its nonce, and must never be given twice.
  bool seal(uint64_t sequence, uint64_t counter, uint8_t type, Bytes content, ByteBuffer& output);
  // `record` is whole, with its header, and no shorter than its nonce and tag. Returns what it
  // wrote to `room`, or nothing if the record is forged.
  std::optional<Bytes> open(uint64_t sequence, Bytes record, MutableBytes room);

 private:
  bool begin(uint64_t sequence, uint64_t counter, Bytes header, size_t plain_size);
  bool update(Bytes input, uint8_t* output);
  bool finish();

  Suite suite_;
  Wiped<std::array<uint8_t, Suite::kNonceSize>> iv_{};
  CPointer<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> context_{EVP_CIPHER_CTX_new()};
};

// Of the first eight bytes.
uint64_t read_big_endian(Bytes bytes);

}  // namespace gyre::crypto::tls
