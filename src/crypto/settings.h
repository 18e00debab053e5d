#pragma once

// OpenSSL's settings for the whole process. Set them before anything else uses it.

#include "crypto/error.h"

namespace gyre::crypto {

// Applies one section of the file, and keeps OpenSSL from loading a file of its own choice. If
// `is_required`, the file must exist, and `openssl_conf` stands in for a section that it lacks.
Outcome<void> load_configuration(const std::string& path, const std::string& section,
                                 bool is_required);
// Adds the algorithms that are no longer thought safe, such as MD4 and Blowfish.
Outcome<void> load_legacy_provider();

// Memory that is never swapped out, for private keys. Both sizes are powers of two.
Outcome<void> create_secure_heap(size_t size, size_t smallest_allocation);
size_t secure_heap_used();

bool fips_enabled();
Outcome<void> enable_fips(bool enable);

}  // namespace gyre::crypto
