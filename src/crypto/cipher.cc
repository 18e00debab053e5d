#include "crypto/cipher.h"

#include <openssl/objects.h>

#include <cctype>
#include <climits>

#include "crypto/algorithms.h"

namespace gyre::crypto {
namespace {

// OpenSSL counts in ints, and its output may be longer than its input.
constexpr size_t kMaxChunk = INT_MAX - EVP_MAX_BLOCK_LENGTH;

Failure invalid_iv() { return fail_type("ERR_CRYPTO_INVALID_IV", "Invalid initialization vector"); }
Failure invalid_length() {
  return fail_range("ERR_CRYPTO_INVALID_MESSAGELEN", "Invalid message length");
}
Failure invalid_tag_length(size_t length) {
  return fail_type("ERR_CRYPTO_INVALID_AUTH_TAG",
                   "Invalid authentication tag length: " + std::to_string(length));
}

bool allows_iv_length(const EVP_CIPHER* cipher, size_t length) {
  switch (EVP_CIPHER_get_mode(cipher)) {
    case EVP_CIPH_GCM_MODE:
      return length >= 1 && length <= 128;
    case EVP_CIPH_CCM_MODE:
      return length >= 7 && length <= 13;
    case EVP_CIPH_OCB_MODE:
      return length >= 1 && length <= 15;
    default:
      return std::cmp_equal(length, EVP_CIPHER_get_iv_length(cipher));
  }
}

const char* mode_name(int mode) {
  static constexpr std::pair<int, const char*> kNames[] = {
      {EVP_CIPH_CBC_MODE, "cbc"}, {EVP_CIPH_CCM_MODE, "ccm"}, {EVP_CIPH_CFB_MODE, "cfb"},
      {EVP_CIPH_CTR_MODE, "ctr"}, {EVP_CIPH_ECB_MODE, "ecb"}, {EVP_CIPH_GCM_MODE, "gcm"},
      {EVP_CIPH_OCB_MODE, "ocb"}, {EVP_CIPH_OFB_MODE, "ofb"}, {EVP_CIPH_WRAP_MODE, "wrap"},
      {EVP_CIPH_XTS_MODE, "xts"}, {EVP_CIPH_SIV_MODE, "siv"}, {EVP_CIPH_GCM_SIV_MODE, "gcm-siv"}};
  for (const auto& [known, name] : kNames) {
    if (known == mode) return name;
  }
  return "stream";
}

}  // namespace

Outcome<std::shared_ptr<Cipher>> Cipher::create(const std::string& algorithm, bool encrypting,
                                                const SecureBytes& key, const SecureBytes& iv,
                                                std::optional<int> tag_length) {
  const EVP_CIPHER* kind = GYRE_TRY(find_cipher(algorithm));
  if (!allows_iv_length(kind, iv.size())) return invalid_iv();

  const DiscardErrors discard;
  auto cipher = std::make_shared<Cipher>();
  EVP_CIPHER_CTX* context = cipher->context_.get();
  cipher->mode_ = EVP_CIPHER_get_mode(kind);
  cipher->has_blocks_ = EVP_CIPHER_get_block_size(kind) > 1;
  cipher->encrypting_ = encrypting;
  cipher->authenticated_ = (EVP_CIPHER_get_flags(kind) & EVP_CIPH_FLAG_AEAD_CIPHER) != 0;
  GYRE_OPENSSL(EVP_CipherInit_ex2(context, kind, nullptr, nullptr, encrypting, nullptr));
  if (cipher->authenticated_)
    GYRE_TRY(cipher->prepare_authentication(algorithm, static_cast<int>(iv.size()), tag_length));
  if (std::cmp_not_equal(key.size(), EVP_CIPHER_get_key_length(kind)) &&
      (key.size() > EVP_MAX_KEY_LENGTH ||
       EVP_CIPHER_CTX_set_key_length(context, static_cast<int>(key.size())) != 1)) {
    return fail_range("ERR_CRYPTO_INVALID_KEYLEN", "Invalid key length");
  }
  GYRE_OPENSSL(EVP_CipherInit_ex2(context, nullptr, key.data(), iv.size() > 0 ? iv.data() : nullptr,
                                  encrypting, nullptr));
  return cipher;
}

Outcome<void> Cipher::prepare_authentication(const std::string& algorithm, int iv_length,
                                             std::optional<int> tag_length) {
  const bool needs_length = mode_ == EVP_CIPH_CCM_MODE || mode_ == EVP_CIPH_OCB_MODE;
  if (iv_length != EVP_CIPHER_CTX_get_iv_length(context_.get()) &&
      !control(EVP_CTRL_AEAD_SET_IVLEN, iv_length))
    return invalid_iv();
  if (needs_length && !tag_length)
    return fail_type("ERR_CRYPTO_INVALID_AUTH_TAG", "authTagLength required for " + algorithm);

  tag_length_ = tag_length.value_or(EVP_MAX_AEAD_TAG_LENGTH);
  bool valid = tag_length_ >= 1 && tag_length_ <= EVP_MAX_AEAD_TAG_LENGTH;
  // NIST SP 800-38D, section 5.2.1.2.
  if (mode_ == EVP_CIPH_GCM_MODE)
    valid &= tag_length_ == 4 || tag_length_ == 8 || tag_length_ >= 12;
  if (mode_ == EVP_CIPH_SIV_MODE || mode_ == EVP_CIPH_GCM_SIV_MODE)
    valid &= tag_length_ == EVP_MAX_AEAD_TAG_LENGTH;
  if (!valid || (needs_length && !control(EVP_CTRL_AEAD_SET_TAG, tag_length_)))
    return invalid_tag_length(tag_length_);
  // CCM writes the length in the bytes that the nonce leaves of 15.
  if (mode_ == EVP_CIPH_CCM_MODE)
    max_message_length_ = iv_length < 12 ? kMaxChunk : (1U << (8 * (15 - iv_length))) - 1;
  return {};
}

bool Cipher::control(int command, int argument, void* data) {
  return EVP_CIPHER_CTX_ctrl(context_.get(), command, argument, data) > 0;
}

Outcome<void> Cipher::check_message_length(uint64_t length) const {
  if (length > max_message_length_) return invalid_length();
  return {};
}

bool Cipher::set_padding(bool padded) {
  const DiscardErrors discard;
  return context_ && EVP_CIPHER_CTX_set_padding(context_.get(), padded) == 1;
}

Outcome<bool> Cipher::set_tag(Bytes tag) {
  if (!context_ || !authenticated_ || encrypting_ || has_tag_) return false;
  if (std::cmp_not_equal(tag.size(), tag_length_)) return invalid_tag_length(tag.size());
  const DiscardErrors discard;
  std::ranges::copy(tag, tag_.begin());
  has_tag_ = control(EVP_CTRL_AEAD_SET_TAG, tag_length_, tag_.data());
  return has_tag_;
}

Outcome<bool> Cipher::add_associated_data(Bytes data, std::optional<int64_t> plaintext_length) {
  if (!context_ || !authenticated_ || updated_) return false;
  if (data.size() > kMaxChunk) return invalid_length();
  const DiscardErrors discard;
  int ignored = 0;
  if (mode_ == EVP_CIPH_CCM_MODE) {
    if (!plaintext_length)
      return fail_type("ERR_MISSING_ARGS",
                       "options.plaintextLength required for CCM mode with AAD");
    GYRE_TRY(check_message_length(*plaintext_length));
    if (EVP_CipherUpdate(context_.get(), nullptr, &ignored, nullptr,
                         static_cast<int>(*plaintext_length)) != 1)
      return false;
  }
  return data.empty() || EVP_CipherUpdate(context_.get(), nullptr, &ignored, data.data(),
                                          static_cast<int>(data.size())) == 1;
}

Outcome<int> Cipher::update(Bytes input, MutableBytes output) {
  if (!context_) return fail("", "Trying to add data in unsupported state");
  GYRE_TRY(check_message_length(input.size()));
  if (input.size() > kMaxChunk || output.size() < output_bound(input.size()))
    return invalid_length();
  updated_ = true;
  int written = 0;
  // Null input would mean the end, or a length.
  const uint8_t* data = input.empty() ? output.data() : input.data();
  if (EVP_CipherUpdate(context_.get(), output.data(), &written, data,
                       static_cast<int>(input.size())) == 1)
    return written;
  const DiscardErrors discard;
  if (mode_ == EVP_CIPH_CCM_MODE && !encrypting_) {
    forged_ = true;
    return 0;
  }
  return fail("", "Trying to add data in unsupported state");
}

Outcome<int> Cipher::finish(MutableBytes output) {
  if (!context_) return fail("ERR_CRYPTO_INVALID_STATE", "Invalid state");
  if (output.size() < output_bound(0)) return invalid_length();
  const bool verified_by_update = mode_ == EVP_CIPH_CCM_MODE && !encrypting_;
  if (verified_by_update && !updated_) GYRE_TRY(update({}, output));

  const auto context = std::move(context_);
  int written = 0;
  const bool ended = verified_by_update
                         ? !forged_
                         : EVP_CipherFinal_ex(context.get(), output.data(), &written) == 1;
  if (authenticated_ && !encrypting_ && !(ended && has_tag_)) {
    const DiscardErrors discard;
    return fail("", "Unsupported state or unable to authenticate data");
  }
  if (!ended) return fail_openssl("Unsupported state");
  if (authenticated_ && encrypting_) {
    GYRE_OPENSSL(
        EVP_CIPHER_CTX_ctrl(context.get(), EVP_CTRL_AEAD_GET_TAG, tag_length_, tag_.data()));
    has_tag_ = true;
  }
  return written;
}

std::optional<Bytes> Cipher::tag() const {
  if (!encrypting_ || !has_tag_) return std::nullopt;
  return Bytes(tag_).first(tag_length_);
}

Outcome<ByteBuffer> cipher_once(const CipherRequest& request, const SecureBytes& data) {
  const auto cipher = GYRE_TRY(Cipher::create(request.algorithm, request.encrypting, request.key,
                                              request.iv, request.tag_length));
  Bytes input = data.bytes();
  if (request.tag_length && !request.encrypting) {
    const size_t tag_length = *request.tag_length;
    if (input.size() < tag_length) return invalid_length();
    GYRE_OPENSSL(GYRE_TRY(cipher->set_tag(input.last(tag_length))));
    input = input.first(input.size() - tag_length);
  }
  if (request.associated_data)
    GYRE_OPENSSL(
        GYRE_TRY(cipher->add_associated_data(request.associated_data->bytes(), input.size())));

  ByteBuffer output;
  output.reserve(cipher->output_bound(input.size()) + cipher->output_bound(0) +
                 EVP_MAX_AEAD_TAG_LENGTH);
  output.commit(GYRE_TRY(cipher->update(input, output.reserve(0))));
  output.commit(GYRE_TRY(cipher->finish(output.reserve(0))));
  if (const auto tag = cipher->tag()) output.append(*tag);
  return output;
}

std::optional<CipherInfo> describe_cipher(const std::variant<std::string, int>& name_or_nid,
                                          std::optional<int> key_length,
                                          std::optional<int> iv_length) {
  const DiscardErrors discard;
  const int* given_nid = std::get_if<int>(&name_or_nid);
  const char* given_name =
      given_nid ? OBJ_nid2sn(*given_nid) : std::get<std::string>(name_or_nid).c_str();
  const EVP_CIPHER* cipher = given_name ? find_cipher(given_name).value_or(nullptr) : nullptr;
  if (!cipher || (iv_length && !allows_iv_length(cipher, *iv_length))) return std::nullopt;
  if (key_length && *key_length != EVP_CIPHER_get_key_length(cipher)) return std::nullopt;

  CipherInfo info{.mode = mode_name(EVP_CIPHER_get_mode(cipher)),
                  .name = EVP_CIPHER_get0_name(cipher),
                  .key_length = EVP_CIPHER_get_key_length(cipher)};
  if (const int nid = EVP_CIPHER_get_nid(cipher); nid != NID_undef) {
    info.nid = nid;
    info.name = OBJ_nid2sn(nid);
  }
  for (char& c : info.name) c = static_cast<char>(std::tolower(c));
  if (info.mode != "stream") info.block_size = EVP_CIPHER_get_block_size(cipher);
  if (const int length = iv_length.value_or(EVP_CIPHER_get_iv_length(cipher)); length > 0)
    info.iv_length = length;
  return info;
}

}  // namespace gyre::crypto
