#pragma once

// OpenSSL reports failures on a queue, one a thread. Every function of this layer leaves it empty,
// or a stale entry would be taken for the cause of a later failure.

#include <string_view>
#include <vector>

#include "base/result.h"

namespace gyre::crypto {

// An Error with what OpenSSL said. bindings/crypto/convert.h takes it to JavaScript.
struct OpenSslError : Error {
  OpenSslError() = default;
  OpenSslError(Error plain) : Error(std::move(plain)) {}  // NOLINT(*-explicit-*): fail() converts.

  std::string library;
  std::string reason;
  std::vector<std::string> stack;  // The later entries of the queue, the newest first.
};

// It converts to and from Result, which has only the code and message.
template <class T>
using Outcome = std::expected<T, OpenSslError>;
using OpenSslFailure = std::unexpected<OpenSslError>;

// Empties the queue into an error about its oldest entry, with a code such as ERR_OSSL_BAD_DECRYPT
// or ERR_SSL_WRONG_VERSION_NUMBER. If there is none, the error has the message `otherwise`.
OpenSslFailure fail_openssl(std::string_view otherwise = "Crypto operation failed");

// Empties the queue at the end of a scope whose failures are expected, or are reported otherwise.
struct DiscardErrors {
  DiscardErrors() = default;
  DiscardErrors(const DiscardErrors&) = delete;
  ~DiscardErrors();
};

}  // namespace gyre::crypto

// Returns the queue's error unless an OpenSSL call gave a positive number or a pointer.
#define GYRE_OPENSSL(...)                                                               \
  do {                                                                                  \
    if (!::gyre::crypto::succeeded(__VA_ARGS__)) return ::gyre::crypto::fail_openssl(); \
  } while (false)

namespace gyre::crypto {

inline bool succeeded(long status) { return status > 0; }
inline bool succeeded(const void* made) { return made != nullptr; }

}  // namespace gyre::crypto
