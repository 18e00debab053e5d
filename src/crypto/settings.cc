#include "crypto/settings.h"

#include <openssl/conf.h>
#include <openssl/evp.h>
#include <openssl/provider.h>

namespace gyre::crypto {

Outcome<void> load_configuration(const std::string& path, const std::string& section,
                                 bool is_required) {
  const DiscardErrors discard;
  OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, nullptr);
  const int flags = is_required ? CONF_MFLAGS_DEFAULT_SECTION : CONF_MFLAGS_IGNORE_MISSING_FILE;
  if (CONF_modules_load_file(path.c_str(), section.c_str(), flags) > 0) return {};
  OpenSslFailure failure = fail_openssl();
  failure.error().message =
      "Cannot load the OpenSSL configuration " + path + ": " + failure.error().message;
  return failure;
}

Outcome<void> load_legacy_provider() {
  GYRE_OPENSSL(OSSL_PROVIDER_try_load(nullptr, "legacy", /*retain_fallbacks=*/1));
  return {};
}

Outcome<void> create_secure_heap(size_t size, size_t smallest_allocation) {
  if (CRYPTO_secure_malloc_initialized() == 1 ||
      CRYPTO_secure_malloc_init(size, smallest_allocation) != 0)
    return {};
  return fail_openssl("Unable to initialize the secure heap");
}

size_t secure_heap_used() {
  return CRYPTO_secure_malloc_initialized() == 1 ? CRYPTO_secure_used() : 0;
}

bool fips_enabled() { return EVP_default_properties_is_fips_enabled(nullptr) == 1; }

Outcome<void> enable_fips(bool enable) {
  if (enable == fips_enabled()) return {};
  // Algorithms that were fetched already would stay in use.
  return fail("ERR_NOT_IMPLEMENTED", "Changing FIPS mode at run time is not implemented in gyre");
}

}  // namespace gyre::crypto
