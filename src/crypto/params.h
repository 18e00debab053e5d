#pragma once

#include <openssl/core_names.h>
#include <openssl/params.h>

#include <deque>
#include <vector>

#include "base/bytes.h"

namespace gyre::crypto {

// A list of OSSL_PARAM. It borrows bytes and text, and keeps numbers.
class Params {
 public:
  Params& bytes(const char* name, Bytes value) {
    // OpenSSL only reads them.
    return add(
        OSSL_PARAM_construct_octet_string(name, const_cast<uint8_t*>(value.data()), value.size()));
  }
  Params& text(const char* name, const char* value) {
    return add(OSSL_PARAM_construct_utf8_string(name, const_cast<char*>(value), 0));
  }
  Params& number(const char* name, uint64_t value) {
    return add(OSSL_PARAM_construct_uint64(name, &numbers_.emplace_back(value)));
  }

  OSSL_PARAM* get() { return list_.data(); }

 private:
  Params& add(const OSSL_PARAM& param) {
    list_.insert(list_.end() - 1, param);
    return *this;
  }

  std::vector<OSSL_PARAM> list_{OSSL_PARAM_END};
  std::deque<uint64_t> numbers_;
};

}  // namespace gyre::crypto
