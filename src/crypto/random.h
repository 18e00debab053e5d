#pragma once

#include <functional>

#include "crypto/error.h"
#include "crypto/secure_bytes.h"

namespace gyre::crypto {

Outcome<void> fill_random(MutableBytes into);

// Numbers are big-endian. With `add`, the prime leaves the remainder `rem` when divided by it.
struct PrimeSettings {
  int bits = 0;
  bool safe = false;
  std::optional<SecureBytes> add;
  std::optional<SecureBytes> rem;
};
// Refuses settings that no search would satisfy.
Outcome<void> check_prime_settings(const PrimeSettings& settings);
// The search can take minutes, so it gives up once `abandoned` returns true.
Outcome<ByteBuffer> generate_prime(const PrimeSettings& settings, std::function<bool()> abandoned);
// Refuses a number that is too long for OpenSSL.
Outcome<void> check_candidate(Bytes candidate);
Outcome<bool> is_prime(const SecureBytes& candidate);

}  // namespace gyre::crypto
