#include "bindings/crypto/convert.h"
#include "crypto/kdf.h"
#include "crypto/random.h"
#include "runtime/brief.h"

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

size_t random_work(MutableBytes into) { return into.size(); }

size_t hkdf_work(const std::string&, const crypto::SecureBytes& key,
                 const crypto::SecureBytes& salt, const crypto::SecureBytes& info,
                 uint32_t length) {
  // Each piece of the output is an HMAC of the info, which hashes four blocks besides.
  constexpr size_t kSmallestPiece = 16;
  constexpr size_t kHmacOverhead = 4 * 128;
  return key.size() + salt.size() + (length / kSmallestPiece + 1) * (info.size() + kHmacOverhead);
}

constexpr engine::Export kExports[] = {
    engine::type<PrimeSettings>("PrimeSettings"),
    engine::type<ScryptCost>("ScryptCost"),
    engine::type<Argon2Input>("Argon2Input"),
    engine::function<crypto::fill_random>("fillRandomSync(into)"),
    runtime::pooled_unless_brief<crypto::fill_random, random_work>("fillRandom(into)"),
    engine::function<crypto::check_prime_settings>("checkPrimeSettings(settings)"),
    engine::function<generate_prime_sync>("generatePrimeSync(settings)"),
    engine::Export("generatePrime(settings)", engine::run_export<generate_prime>,
                   engine::kDescriber<generate_prime_sync, engine::JsType::Form::kPooled>),
    engine::function<crypto::check_candidate>("checkCandidate(candidate)"),
    engine::function<crypto::is_prime>("isPrimeSync(candidate)"),
    runtime::pooled<crypto::is_prime>("isPrime(candidate)"),
    engine::function<crypto::pbkdf2>("pbkdf2Sync(digest, password, salt, iterations, length)"),
    runtime::pooled<crypto::pbkdf2>("pbkdf2(digest, password, salt, iterations, length)"),
    engine::function<crypto::hkdf>("hkdfSync(digest, key, salt, info, length)"),
    runtime::pooled_unless_brief<crypto::hkdf, hkdf_work>("hkdf(digest, key, salt, info, length)"),
    engine::function<crypto::check_scrypt_cost>("checkScryptCost(cost)"),
    engine::function<crypto::scrypt>("scryptSync(cost, password, salt, length)"),
    runtime::pooled<crypto::scrypt>("scrypt(cost, password, salt, length)"),
    engine::function<crypto::argon2>("argon2Sync(input, length)"),
    runtime::pooled<crypto::argon2>("argon2(input, length)"),
};
const engine::Binding kBinding("crypto-derive", kExports);

}  // namespace
}  // namespace gyre
