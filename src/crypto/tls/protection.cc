#include "crypto/tls/protection.h"

#include <openssl/prov_ssl.h>

#include <bit>
#include <cstring>

#include "crypto/algorithms.h"

namespace gyre::crypto::tls {
namespace {

using Number = std::array<uint8_t, sizeof(uint64_t)>;

Number big_endian(uint64_t number) { return std::bit_cast<Number>(std::byteswap(number)); }

std::array<uint8_t, RecordHeader::kSize> header_of(uint8_t type, size_t size) {
  return {type, TLS1_2_VERSION >> 8, TLS1_2_VERSION & 0xff, static_cast<uint8_t>(size >> 8),
          static_cast<uint8_t>(size)};
}

}  // namespace

uint64_t read_big_endian(Bytes bytes) {
  uint64_t number = 0;
  std::memcpy(&number, bytes.data(), sizeof number);
  return std::byteswap(number);
}

std::unique_ptr<Protection> Protection::create(Suite suite, const Traffic& traffic, bool seals) {
  const DiscardErrors discard;
  auto self = std::make_unique<Protection>();
  const Outcome<SecureBytes> keys = key_and_iv(suite, traffic);
  const Outcome<const EVP_CIPHER*> cipher = find_cipher(suite.cipher_name());
  if (!keys || !cipher || !self->context_) return nullptr;
  if (!EVP_CipherInit_ex2(self->context_.get(), *cipher, keys->data(), nullptr, seals, nullptr))
    return nullptr;
  self->suite_ = suite;
  std::ranges::copy(keys->bytes().subspan(suite.key_size()), self->iv_.begin());
  return self;
}

bool Protection::begin(uint64_t sequence, uint64_t counter, Bytes header, size_t plain_size) {
  // Where part of the nonce is explicit, the IV ends in zeroes, so this puts the counter there.
  auto nonce = iv_;
  const Number mask = big_endian(counter);
  for (size_t i = 0; i < mask.size(); i++) nonce[nonce.size() - mask.size() + i] ^= mask[i];
  if (!EVP_CipherInit_ex2(context_.get(), nullptr, nullptr, nonce.data(), -1, nullptr))
    return false;
  if (suite_.is_tls13) return update(header, nullptr);
  return update(big_endian(sequence), nullptr) && update(header_of(header[0], plain_size), nullptr);
}

// With no `output`, the input is only authenticated.
bool Protection::update(Bytes input, uint8_t* output) {
  int count = 0;
  return input.empty() || EVP_CipherUpdate(context_.get(), output, &count, input.data(),
                                           static_cast<int>(input.size())) > 0;
}

bool Protection::finish() {
  uint8_t nothing = 0;
  int count = 0;
  return EVP_CipherFinal_ex(context_.get(), &nothing, &count) > 0;
}

bool Protection::seal(uint64_t sequence, uint64_t counter, uint8_t type, Bytes content,
                      ByteBuffer& output) {
  // TLS 1.3 hides the type, behind the content.
  const Bytes inner_type(&type, suite_.is_tls13 ? 1 : 0);
  const size_t size = suite_.explicit_size() + content.size() + inner_type.size() + Suite::kTagSize;
  const auto header = header_of(suite_.is_tls13 ? SSL3_RT_APPLICATION_DATA : type, size);
  uint8_t* text = std::ranges::copy(header, output.reserve(header.size() + size).data()).out;
  text = std::copy_n(big_endian(counter).begin(), suite_.explicit_size(), text);
  uint8_t* tag = text + content.size() + inner_type.size();
  const bool sealed =
      begin(sequence, counter, header, content.size()) && update(content, text) &&
      update(inner_type, text + content.size()) && finish() &&
      EVP_CIPHER_CTX_ctrl(context_.get(), EVP_CTRL_AEAD_GET_TAG, Suite::kTagSize, tag) > 0;
  if (sealed) output.commit(header.size() + size);
  return sealed;
}

std::optional<Bytes> Protection::open(uint64_t sequence, Bytes record, MutableBytes room) {
  const Bytes body = record.subspan(RecordHeader::kSize);
  const size_t skipped = suite_.explicit_size();
  const Bytes text = body.subspan(skipped, body.size() - skipped - Suite::kTagSize);
  auto* tag = const_cast<uint8_t*>(body.last(Suite::kTagSize).data());  // OpenSSL only reads it.
  GYRE_CHECK(text.size() <= room.size());
  const bool is_genuine =
      begin(sequence, skipped > 0 ? read_big_endian(body) : sequence,
            record.first(RecordHeader::kSize), text.size()) &&
      update(text, room.data()) &&
      EVP_CIPHER_CTX_ctrl(context_.get(), EVP_CTRL_AEAD_SET_TAG, Suite::kTagSize, tag) > 0 &&
      finish();
  return is_genuine ? std::optional<Bytes>(room.first(text.size())) : std::nullopt;
}

}  // namespace gyre::crypto::tls
