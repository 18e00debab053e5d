#pragma once

// Algorithms by name. Fetching one from OpenSSL costs more than hashing a small message, so each is
// fetched once and kept for the life of the process.

#include <openssl/types.h>

#include <string>
#include <vector>

#include "crypto/error.h"

namespace gyre::crypto {

Outcome<const EVP_MD*> find_digest(const std::string& name);
Outcome<const EVP_CIPHER*> find_cipher(const std::string& name);

std::vector<std::string> digest_names();
std::vector<std::string> cipher_names();
std::vector<std::string> curve_names();

}  // namespace gyre::crypto
