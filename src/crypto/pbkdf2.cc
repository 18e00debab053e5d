// OpenSSL 3 deprecates its block functions, and has nothing that takes their place.
#define OPENSSL_SUPPRESS_DEPRECATED

#include "crypto/pbkdf2.h"

#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace gyre::crypto {
namespace {

// A hash's context begins with its state: kSize bytes or more, as words in the machine's order.
template <class ContextType, class WordType, size_t kDigestSize, auto kInitFunction,
          auto kUpdateFunction, auto kFinalFunction, auto kTransformFunction>
struct Sha {
  using Context = ContextType;
  using Word = WordType;
  static constexpr size_t kSize = kDigestSize;
  static constexpr auto kInit = kInitFunction;
  static constexpr auto kUpdate = kUpdateFunction;
  static constexpr auto kFinal = kFinalFunction;
  static constexpr auto kTransform = kTransformFunction;
};
using Sha1 = Sha<SHA_CTX, uint32_t, 20, SHA1_Init, SHA1_Update, SHA1_Final, SHA1_Transform>;
using Sha256 =
    Sha<SHA256_CTX, uint32_t, 32, SHA256_Init, SHA256_Update, SHA256_Final, SHA256_Transform>;
using Sha384 =
    Sha<SHA512_CTX, uint64_t, 48, SHA384_Init, SHA384_Update, SHA384_Final, SHA512_Transform>;
using Sha512 =
    Sha<SHA512_CTX, uint64_t, 64, SHA512_Init, SHA512_Update, SHA512_Final, SHA512_Transform>;

// RFC 8018, section 5.2, with the HMAC of RFC 2104.
template <class Hash>
class Derivation {
 public:
  explicit Derivation(Bytes password) {
    if (password.size() > kBlockSize) {
      Hash::kInit(&running_);
      finish(password);
    } else {
      std::ranges::copy(password, block_.begin());
    }
    start_with_key(inner_, 0x36);
    start_with_key(outer_, 0x36 ^ 0x5c);

    // From here on every message is a key's block and then one digest, so its padding is fixed.
    block_.fill(0);
    block_[Hash::kSize] = 0x80;
    put_big_endian(uint64_t{kBlockSize + Hash::kSize} * 8, &block_[kBlockSize - sizeof(uint64_t)]);
  }
  Derivation(const Derivation&) = delete;
  ~Derivation() { OPENSSL_cleanse(this, sizeof *this); }

  void derive(Bytes salt, uint32_t iterations, MutableBytes output) {
    for (uint32_t index = 1; !output.empty(); index++) {
      std::array<uint8_t, sizeof index> suffix{};
      put_big_endian(index, suffix.data());
      running_ = inner_;
      Hash::kUpdate(&running_, salt.data(), salt.size());
      finish(suffix);
      hash_block(outer_);
      std::ranges::copy_n(block_.begin(), Hash::kSize, sum_.begin());
      for (uint32_t done = 1; done < iterations; done++) {
        hash_block(inner_);
        hash_block(outer_);
        for (size_t i = 0; i < Hash::kSize; i++) sum_[i] ^= block_[i];
      }
      const size_t count = std::min(output.size(), Hash::kSize);
      std::ranges::copy_n(sum_.begin(), count, output.begin());
      output = output.subspan(count);
    }
  }

 private:
  using Context = Hash::Context;
  using Word = Hash::Word;
  static constexpr size_t kBlockSize = 16 * sizeof(Word);

  static void put_big_endian(auto word, uint8_t* into) {
    word = std::byteswap(word);
    std::memcpy(into, &word, sizeof word);
  }

  void start_with_key(Context& context, uint8_t mask) {
    for (uint8_t& byte : block_) byte ^= mask;
    Hash::kInit(&context);
    Hash::kUpdate(&context, block_.data(), kBlockSize);
  }

  // These two leave the digest at the start of `block_`.
  void finish(Bytes last) {
    Hash::kUpdate(&running_, last.data(), last.size());
    Hash::kFinal(block_.data(), &running_);
  }
  void hash_block(const Context& keyed) {
    std::memcpy(&running_, &keyed, 8 * sizeof(Word));
    Hash::kTransform(&running_, block_.data());
    std::array<Word, Hash::kSize / sizeof(Word)> state;
    std::memcpy(state.data(), &running_, sizeof state);
    for (Word& word : state) word = std::byteswap(word);
    std::memcpy(block_.data(), state.data(), sizeof state);
  }

  Context inner_{};
  Context outer_{};
  Context running_{};
  alignas(Word) std::array<uint8_t, kBlockSize> block_{};
  std::array<uint8_t, Hash::kSize> sum_{};
};

}  // namespace

bool pbkdf2_by_blocks(const EVP_MD* digest, Bytes password, Bytes salt, uint32_t iterations,
                      MutableBytes output) {
  const auto derive = [&]<class Hash>(Hash) {
    Derivation<Hash>(password).derive(salt, iterations, output);
    return true;
  };
  switch (EVP_MD_get_type(digest)) {
    case NID_sha1:
      return derive(Sha1());
    case NID_sha256:
      return derive(Sha256());
    case NID_sha384:
      return derive(Sha384());
    case NID_sha512:
      return derive(Sha512());
    default:
      return false;
  }
}

}  // namespace gyre::crypto
