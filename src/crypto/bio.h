#pragma once

// OpenSSL's in-memory streams.

#include <openssl/bio.h>

#include <climits>

#include "base/bytes.h"
#include "base/c_pointer.h"

namespace gyre::crypto {

using Bio = CPointer<BIO, BIO_free>;

// Borrows the bytes, and sees no more than 2 GiB of them.
inline Bio reading_bio(Bytes bytes) {
  return Bio(BIO_new_mem_buf(bytes.empty() ? "" : as_text(bytes).data(),
                             static_cast<int>(std::min<size_t>(bytes.size(), INT_MAX))));
}

inline Bio writing_bio() { return Bio(BIO_new(BIO_s_mem())); }

inline std::string_view written_to(const Bio& bio) {
  char* data = nullptr;
  const size_t size = BIO_get_mem_data(bio.get(), &data);
  return {data, size};
}

}  // namespace gyre::crypto
