#include "crypto/algorithms.h"

#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/objects.h>

#include <cctype>
#include <set>
#include <unordered_map>

#include "base/guarded.h"

namespace gyre::crypto {
namespace {

std::string lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

// Names such as "RSA-SHA256" are known only to OpenSSL's older table of aliases.
template <class T, auto kFetch, auto kByAlias, auto kName>
const T* find(const std::string& name) {
  // Never destroyed: the thread pool may still be at work while the process exits.
  static auto& cache = *new Guarded<std::unordered_map<std::string, const T*>>;
  std::string key = lower_case(name);
  const auto known = cache.lock();
  if (const auto found = known->find(key); found != known->end()) return found->second;
  if (name.contains('\0') || name.contains(':') || key == "null") return nullptr;

  const DiscardErrors discard;
  const T* fetched = kFetch(nullptr, name.c_str(), nullptr);
  if (const T* aliased = fetched ? nullptr : kByAlias(name.c_str())) {
    fetched = kFetch(nullptr, kName(aliased), nullptr);
  }
  if (fetched) known->emplace(std::move(key), fetched);
  return fetched;
}

// OpenSSL knows the name, but no provider that is loaded has it, as with MD4 and RC4.
template <auto kByAlias>
bool is_withheld(const std::string& name) {
  return !name.contains('\0') && kByAlias(name.c_str());
}

// Programs look for this error's code, and then choose another algorithm.
OpenSslFailure fail_unsupported() {
  ERR_raise(ERR_LIB_EVP, ERR_R_UNSUPPORTED);
  return fail_openssl();
}

using Names = std::set<std::string>;

// Leaves out object identifiers, which are names too.
void add_name(const char* name, void* names) {
  if (!std::isdigit(*name)) static_cast<Names*>(names)->insert(lower_case(name));
}

std::vector<std::string> usable(const Names& names, auto lookup) {
  std::vector<std::string> result;
  for (const std::string& name : names) {
    if (lookup(name)) result.push_back(name);
  }
  return result;
}

}  // namespace

Outcome<const EVP_MD*> find_digest(const std::string& name) {
  if (const auto* digest =
          find<EVP_MD, EVP_MD_fetch, EVP_get_digestbyname, EVP_MD_get0_name>(name)) {
    return digest;
  }
  if (is_withheld<EVP_get_digestbyname>(name)) return fail_unsupported();
  return fail_type("ERR_CRYPTO_INVALID_DIGEST", "Invalid digest: " + name);
}

Outcome<const EVP_CIPHER*> find_cipher(const std::string& name) {
  if (const auto* cipher =
          find<EVP_CIPHER, EVP_CIPHER_fetch, EVP_get_cipherbyname, EVP_CIPHER_get0_name>(name)) {
    return cipher;
  }
  if (is_withheld<EVP_get_cipherbyname>(name)) return fail_unsupported();
  return fail("ERR_CRYPTO_UNKNOWN_CIPHER", "Unknown cipher");
}

std::vector<std::string> digest_names() {
  Names aliases;
  EVP_MD_do_all([](const EVP_MD*, const char* name, const char*,
                   void* to) { static_cast<Names*>(to)->insert(name); },
                &aliases);
  Names names;
  EVP_MD_do_all_provided(
      nullptr, [](EVP_MD* digest, void* to) { EVP_MD_names_do_all(digest, add_name, to); }, &names);
  for (const std::string& alias : aliases) {
    // The lower-case spelling wins where OpenSSL has both.
    if (aliases.contains(lower_case(alias))) {
      names.insert(lower_case(alias));
    } else {
      names.erase(lower_case(alias));
      names.insert(alias);
    }
  }
  return usable(names, find_digest);
}

std::vector<std::string> cipher_names() {
  Names names;
  EVP_CIPHER_do_all(
      [](const EVP_CIPHER*, const char* name, const char*, void* to) { add_name(name, to); },
      &names);
  EVP_CIPHER_do_all_provided(
      nullptr, [](EVP_CIPHER* cipher, void* to) { EVP_CIPHER_names_do_all(cipher, add_name, to); },
      &names);
  // The stitched ciphers work only on TLS records.
  std::erase_if(names, [](const std::string& name) { return name.contains("-hmac-"); });
  return usable(names, find_cipher);
}

std::vector<std::string> curve_names() {
  std::vector<EC_builtin_curve> curves(EC_get_builtin_curves(nullptr, 0));
  EC_get_builtin_curves(curves.data(), curves.size());
  Names names;
  for (const EC_builtin_curve& curve : curves) names.insert(OBJ_nid2sn(curve.nid));
  return {names.begin(), names.end()};
}

}  // namespace gyre::crypto
