#include "crypto/cipher.h"

#include "bindings/crypto/convert.h"
#include "runtime/pooled.h"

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

constexpr engine::Export kExports[] = {
    engine::function<&Cipher::output_bound>("outputBound"),
    engine::function<Cipher::create>("create"),
    engine::function<&Cipher::set_padding>("setPadding"),
    engine::function<&Cipher::set_tag>("setTag"),
    engine::function<&Cipher::add_associated_data>("addAssociatedData"),
    engine::function<&Cipher::update>("update"),
    engine::function<&Cipher::finish>("finish"),
    engine::function<&Cipher::tag>("tag"),
    runtime::pooled<crypto::cipher_once>("convert"),
    engine::function<crypto::describe_cipher>("describe"),
};
const engine::Binding kBinding("crypto-cipher", kExports);

}  // namespace
}  // namespace gyre
