#include "crypto/random.h"

#include <openssl/rand.h>

#include "crypto/bignum.h"

namespace gyre::crypto {
namespace {

Bignum optional_bignum(const std::optional<SecureBytes>& bytes) {
  return bytes ? to_bignum(bytes->bytes()) : nullptr;
}

}  // namespace

Outcome<void> fill_random(MutableBytes into) {
  GYRE_OPENSSL(into.empty() || RAND_bytes_ex(nullptr, into.data(), into.size(), 0) == 1);
  return {};
}

Outcome<void> check_prime_settings(const PrimeSettings& settings) {
  if (!settings.add) return {};
  const Bignum add = optional_bignum(settings.add);
  const Bignum rem = optional_bignum(settings.rem);
  GYRE_OPENSSL(add && (rem || !settings.rem));
  if (BN_num_bits(add.get()) > settings.bits)
    return fail_range("ERR_OUT_OF_RANGE", "invalid options.add");
  if (rem && BN_cmp(add.get(), rem.get()) <= 0)
    return fail_range("ERR_OUT_OF_RANGE", "invalid options.rem");
  return {};
}

Outcome<ByteBuffer> generate_prime(const PrimeSettings& settings, std::function<bool()> abandoned) {
  GYRE_TRY(check_prime_settings(settings));
  const CPointer<BN_GENCB, BN_GENCB_free> progress(BN_GENCB_new());
  const auto go_on = [](int, int, BN_GENCB* self) {
    return (*static_cast<std::function<bool()>*>(BN_GENCB_get_arg(self)))() ? 0 : 1;
  };
  BN_GENCB_set(progress.get(), go_on, &abandoned);
  const Bignum prime(BN_new());
  GYRE_OPENSSL(BN_generate_prime_ex(prime.get(), settings.bits, settings.safe,
                                    optional_bignum(settings.add).get(),
                                    optional_bignum(settings.rem).get(), progress.get()));
  return to_bytes(prime.get());
}

Outcome<void> check_candidate(Bytes candidate) {
  GYRE_OPENSSL(to_bignum(candidate).get());
  return {};
}

Outcome<bool> is_prime(const SecureBytes& candidate) {
  const Bignum number = to_bignum(candidate.bytes());
  const int verdict = number ? BN_check_prime(number.get(), nullptr, nullptr) : -1;
  GYRE_OPENSSL(verdict >= 0);
  return verdict == 1;
}

}  // namespace gyre::crypto
