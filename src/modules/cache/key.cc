#include "modules/cache/key.h"

// What replaces SHA256_Init() first loads OpenSSL's providers, which takes longer than the hashing.
#define OPENSSL_SUPPRESS_DEPRECATED

#include <link.h>
#include <openssl/sha.h>

#include <array>

namespace gyre::modules {
namespace {

constexpr std::string_view kDigits = "0123456789abcdef";

// The executable's notes hold its build id, which the linker derives from all of its contents.
int hash_notes(dl_phdr_info* executable, size_t, void* hash) {
  for (const ElfW(Phdr) & segment : std::span(executable->dlpi_phdr, executable->dlpi_phnum)) {
    if (segment.p_type != PT_NOTE) continue;
    const auto* notes = reinterpret_cast<const void*>(executable->dlpi_addr + segment.p_vaddr);
    SHA256_Update(static_cast<SHA256_CTX*>(hash), notes, segment.p_filesz);
  }
  return 1;  // The rest are libraries.
}

}  // namespace

std::string cache_key(std::initializer_list<Bytes> parts) {
  SHA256_CTX hash;
  SHA256_Init(&hash);
  ::dl_iterate_phdr(hash_notes, &hash);
  for (const Bytes part : parts) {
    const uint64_t size = part.size();
    SHA256_Update(&hash, &size, sizeof size);
    SHA256_Update(&hash, part.data(), part.size());
  }
  std::array<uint8_t, SHA256_DIGEST_LENGTH> digest{};
  SHA256_Final(digest.data(), &hash);

  std::string key;
  for (const uint8_t byte : digest) key += {kDigits[byte >> 4], kDigits[byte & 15]};
  return key;
}

bool starts_with_cache_key(std::string_view name) {
  return std::min(name.find_first_not_of(kDigits), name.size()) == 2 * SHA256_DIGEST_LENGTH;
}

}  // namespace gyre::modules
