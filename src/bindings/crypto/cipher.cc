#include "crypto/cipher.h"

#include "bindings/crypto/convert.h"
#include "runtime/brief.h"

namespace gyre {

using crypto::Cipher;
using crypto::CipherInfo;
using crypto::CipherRequest;

template <>
constexpr auto engine::kFields<CipherRequest> =
    std::tuple{field("algorithm", &CipherRequest::algorithm),
               field("encrypting", &CipherRequest::encrypting),
               field("key", &CipherRequest::key),
               field("iv", &CipherRequest::iv),
               field("tagLength", &CipherRequest::tag_length),
               field("associatedData", &CipherRequest::associated_data)};
template <>
constexpr auto engine::kFields<CipherInfo> = std::tuple{field("mode", &CipherInfo::mode),
                                                        field("name", &CipherInfo::name),
                                                        field("nid", &CipherInfo::nid),
                                                        field("keyLength", &CipherInfo::key_length),
                                                        field("blockSize", &CipherInfo::block_size),
                                                        field("ivLength", &CipherInfo::iv_length)};

namespace {

size_t cipher_work(const CipherRequest& request, const crypto::SecureBytes& data) {
  return data.size() + (request.associated_data ? request.associated_data->size() : 0);
}

constexpr engine::Export kExports[] = {
    engine::type<std::shared_ptr<Cipher>>("Cipher"),
    engine::type<CipherRequest>("CipherRequest"),
    engine::type<CipherInfo>("CipherInfo"),
    engine::function<Cipher::create>("create(algorithm, encrypting, key, iv, tagLength)"),
    // These three return false if the mode or the moment does not allow them.
    engine::function<&Cipher::set_padding>("setPadding(cipher, padded)"),
    engine::function<&Cipher::set_tag>("setTag(cipher, tag)"),
    engine::function<&Cipher::add_associated_data>(
        "addAssociatedData(cipher, data, plaintextLength)"),
    // How much room update() needs for this much input, and finish() for none.
    engine::function<&Cipher::output_bound>("outputBound(cipher, inputSize)"),
    // These two return how many bytes they wrote.
    engine::function<&Cipher::update>("update(cipher, input, output)"),
    engine::function<&Cipher::finish>("finish(cipher, output)"),
    engine::function<&Cipher::tag>("tag(cipher)"),
    // A whole message. The tag follows the ciphertext.
    runtime::pooled_unless_brief<crypto::cipher_once, cipher_work>("convert(request, data)"),
    engine::function<crypto::describe_cipher>("describe(nameOrNid, keyLength, ivLength)"),
};
const engine::Binding kBinding("crypto-cipher", kExports);

}  // namespace
}  // namespace gyre
