#pragma once

#include <openssl/evp.h>

#include <array>
#include <variant>

#include "base/c_pointer.h"
#include "crypto/error.h"
#include "crypto/secure_bytes.h"

namespace gyre::crypto {

// One message through a symmetric cipher.
class Cipher {
 public:
  // An empty `iv` stands for none.
  static Outcome<std::shared_ptr<Cipher>> create(const std::string& algorithm, bool encrypting,
                                                 const SecureBytes& key, const SecureBytes& iv,
                                                 std::optional<int> tag_length);

  // These three return false if the mode or the moment does not allow them.
  bool set_padding(bool padded);
  Outcome<bool> set_tag(Bytes tag);
  Outcome<bool> add_associated_data(Bytes data, std::optional<int64_t> plaintext_length);

  // How much room update() needs for this much input, and finish() for none.
  size_t output_bound(size_t input_size) const {
    return input_size + (has_blocks_ ? EVP_MAX_BLOCK_LENGTH : 0);
  }
  // Both return how many bytes they wrote.
  Outcome<int> update(Bytes input, MutableBytes output);
  Outcome<int> finish(MutableBytes output);
  // After an authenticated encryption has finished.
  std::optional<Bytes> tag() const;

  size_t external_size() const { return 1024; }

 private:
  Outcome<void> prepare_authentication(const std::string& algorithm, int iv_length,
                                       std::optional<int> tag_length);
  Outcome<void> check_message_length(uint64_t length) const;
  bool control(int command, int argument, void* data = nullptr);

  CPointer<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> context_{
      EVP_CIPHER_CTX_new()};  // Null once finished.
  int mode_ = 0;
  bool has_blocks_ = true;
  bool encrypting_ = false;
  bool authenticated_ = false;
  int tag_length_ = 0;
  bool has_tag_ = false;
  std::array<uint8_t, EVP_MAX_AEAD_TAG_LENGTH> tag_{};
  uint64_t max_message_length_ = UINT64_MAX;
  bool updated_ = false;
  bool forged_ = false;  // CCM finds out during update(), but finish() reports it.
};

struct CipherRequest {
  std::string algorithm;
  bool encrypting = false;
  SecureBytes key;
  SecureBytes iv;
  std::optional<int> tag_length;
  std::optional<SecureBytes> associated_data;
};
// A whole message. The tag, if there is one, follows the ciphertext.
Outcome<ByteBuffer> cipher_once(const CipherRequest& request, const SecureBytes& data);

struct CipherInfo {
  std::string mode;
  std::string name;
  std::optional<int> nid;
  int key_length = 0;
  std::optional<int> block_size;
  std::optional<int> iv_length;
};
// Nothing if there is no such cipher, or if it does not allow the given lengths.
std::optional<CipherInfo> describe_cipher(const std::variant<std::string, int>& name_or_nid,
                                          std::optional<int> key_length,
                                          std::optional<int> iv_length);

}  // namespace gyre::crypto
