#include "bindings/crypto/convert.h"
#include "crypto/kdf.h"
#include "crypto/random.h"
#include "runtime/pooled.h"

namespace gyre {

using crypto::Argon2Input;
using crypto::PrimeSettings;
using crypto::ScryptCost;

template <>
constexpr auto engine::kFields<ScryptCost> =
    std::tuple{field("N", &ScryptCost::n), field("r", &ScryptCost::r), field("p", &ScryptCost::p),
               field("maxmem", &ScryptCost::max_memory)};
template <>
constexpr auto engine::kFields<Argon2Input> =
    std::tuple{field("variant", &Argon2Input::variant),
               field("message", &Argon2Input::message),
               field("nonce", &Argon2Input::nonce),
               field("secret", &Argon2Input::secret),
               field("associatedData", &Argon2Input::associated_data),
               field("parallelism", &Argon2Input::lanes),
               field("memory", &Argon2Input::memory_kib),
               field("passes", &Argon2Input::passes)};
template <>
constexpr auto engine::kFields<PrimeSettings> =
    std::tuple{field("bits", &PrimeSettings::bits), field("safe", &PrimeSettings::safe),
               field("add", &PrimeSettings::add), field("rem", &PrimeSettings::rem)};

namespace {

crypto::Outcome<ByteBuffer> generate_prime_sync(runtime::Realm& realm,
                                                const PrimeSettings& settings) {
  return crypto::generate_prime(settings, [&realm] { return realm.stopping(); });
}

// A realm outlives the work that it submits.
engine::Value generate_prime(runtime::Realm& realm, PrimeSettings settings,
                             engine::Value callback) {
  return runtime::submit(realm, callback, [&realm, settings = std::move(settings)] {
    return generate_prime_sync(realm, settings);
  });
}

constexpr engine::Export kExports[] = {
    engine::function<crypto::fill_random>("fillRandomSync"),
    runtime::pooled<crypto::fill_random>("fillRandom"),
    engine::function<crypto::check_prime_settings>("checkPrimeSettings"),
    engine::function<generate_prime_sync>("generatePrimeSync"),
    engine::function<generate_prime>("generatePrime"),
    engine::function<crypto::check_candidate>("checkCandidate"),
    engine::function<crypto::is_prime>("isPrimeSync"),
    runtime::pooled<crypto::is_prime>("isPrime"),
    engine::function<crypto::pbkdf2>("pbkdf2Sync"),
    runtime::pooled<crypto::pbkdf2>("pbkdf2"),
    engine::function<crypto::hkdf>("hkdfSync"),
    runtime::pooled<crypto::hkdf>("hkdf"),
    engine::function<crypto::check_scrypt_cost>("checkScryptCost"),
    engine::function<crypto::scrypt>("scryptSync"),
    runtime::pooled<crypto::scrypt>("scrypt"),
    engine::function<crypto::argon2>("argon2Sync"),
    runtime::pooled<crypto::argon2>("argon2"),
};
const engine::Binding kBinding("crypto-derive", kExports);

}  // namespace
}  // namespace gyre
