#include "crypto/key_codec.h"

#include <openssl/core_names.h>
#include <openssl/encoder.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/provider.h>

#include <map>

#include "base/guarded.h"
#include "crypto/algorithms.h"
#include "crypto/bio.h"

namespace gyre::crypto {
namespace {

// Without a callback of ours, OpenSSL would prompt on the terminal.
int give_passphrase(char* into, int room, int /*writing*/, void* encoding) {
  if (!encoding) return -1;
  const auto& passphrase = static_cast<const KeyEncoding*>(encoding)->passphrase;
  if (!passphrase || std::cmp_greater(passphrase->size(), room)) return -1;
  std::ranges::copy(passphrase->bytes(), into);
  return static_cast<int>(passphrase->size());
}

void* callback_data(const KeyEncoding& encoding) { return const_cast<KeyEncoding*>(&encoding); }

// Calls a d2i function, with any leading arguments.
auto parse_der(Bytes der, auto parse, auto... leading) {
  const uint8_t* cursor = der.data();
  return parse(leading..., nullptr, &cursor, static_cast<long>(der.size()));
}

std::optional<ByteBuffer> pem_block(Bytes pem, const char* label) {
  // Failing to find a block is slow, and leaves errors.
  if (!as_text(pem).contains(std::string(label) + "-----")) return std::nullopt;
  const DiscardErrors discard;
  uint8_t* der = nullptr;
  long size = 0;
  if (PEM_bytes_read_bio(&der, &size, nullptr, label, reading_bio(pem).get(), give_passphrase,
                         nullptr) != 1)
    return std::nullopt;
  ByteBuffer block(Bytes(der, size));
  OPENSSL_free(der);
  return block;
}

Outcome<SharedKey> read_pkcs8(Bytes der, const KeyEncoding& encoding) {
  if (const CPointer<X509_SIG, X509_SIG_free> encrypted(parse_der(der, d2i_X509_SIG)); encrypted) {
    if (!encoding.passphrase)
      return fail_type("ERR_MISSING_PASSPHRASE", "Passphrase required for encrypted key");
    return Key::adopt(d2i_PKCS8PrivateKey_bio(reading_bio(der).get(), nullptr, give_passphrase,
                                              callback_data(encoding)));
  }
  {
    const DiscardErrors discard;
  }
  const CPointer<PKCS8_PRIV_KEY_INFO, PKCS8_PRIV_KEY_INFO_free> info(
      parse_der(der, d2i_PKCS8_PRIV_KEY_INFO));
  return Key::adopt(info ? EVP_PKCS82PKEY(info.get()) : nullptr);
}

// A server that checks tokens is often given the same few public keys at every call, and reading
// one takes longer than checking a signature. Private keys are never kept.
Outcome<SharedKey> read_spki(Bytes der) {
  constexpr size_t kMostKept = 32;
  constexpr size_t kLargestKept = 4096;
  // Never destroyed: other threads may still be at work while the process exits.
  static auto& recent = *new Guarded<std::map<std::string, SharedKey, std::less<>>>;
  {
    const auto keys = recent.lock();
    if (const auto found = keys->find(as_text(der)); found != keys->end()) return found->second;
  }
  SharedKey key = GYRE_TRY(Key::adopt(parse_der(der, d2i_PUBKEY)));
  if (der.size() > kLargestKept) return key;
  const auto keys = recent.lock();
  if (keys->size() == kMostKept) keys->clear();
  keys->emplace(as_text(der), key);
  return key;
}

// The encoder refuses an empty passphrase for these structures, and this older function does not.
Outcome<ByteBuffer> write_encrypted_traditional(const Key& key, const KeyEncoding& encoding) {
  const EVP_CIPHER* cipher = GYRE_TRY(find_cipher(encoding.cipher.value_or("")));
  const auto& passphrase = encoding.passphrase;
  GYRE_OPENSSL(encoding.pem && passphrase && std::in_range<int>(passphrase->size()));
  const Bio output = writing_bio();
  GYRE_OPENSSL(PEM_write_bio_PrivateKey_traditional(
      output.get(), key.get(), cipher, passphrase->data(), static_cast<int>(passphrase->size()),
      give_passphrase, nullptr));
  return ByteBuffer(as_bytes(written_to(output)));
}

// The seed alone is the form that WebCrypto and other libraries read.
void prefer_seeds() {
  [[maybe_unused]] static const int done = OSSL_PROVIDER_do_all(
      nullptr,
      [](OSSL_PROVIDER* provider, void*) {
        for (const char* name :
             {OSSL_PKEY_PARAM_ML_DSA_OUTPUT_FORMATS, OSSL_PKEY_PARAM_ML_KEM_OUTPUT_FORMATS}) {
          OSSL_PROVIDER_add_conf_parameter(provider, name, "seed-only,priv-only");
        }
        return 1;
      },
      nullptr);
}

}  // namespace

Outcome<SharedKey> read_private_key(Bytes data, const KeyEncoding& encoding) {
  if (encoding.pem) {
    // Libraries for tokens tell a secret from a key by trying to read it, at every call. OpenSSL
    // would set up all of its decoders, and then fail like this.
    if (!as_text(data).contains("-----BEGIN")) {
      ERR_raise(ERR_LIB_OSSL_DECODER, ERR_R_UNSUPPORTED);
      return fail_openssl();
    }
    return Key::adopt(PEM_read_bio_PrivateKey(reading_bio(data).get(), nullptr, give_passphrase,
                                              callback_data(encoding)));
  }
  if (encoding.structure == KeyStructure::kPkcs8) return read_pkcs8(data, encoding);
  return Key::adopt(
      parse_der(data, d2i_PrivateKey,
                encoding.structure == KeyStructure::kSec1 ? EVP_PKEY_EC : EVP_PKEY_RSA));
}

Outcome<SharedKey> read_public_key(Bytes data, const KeyEncoding& encoding) {
  if (encoding.pem) {
    if (const auto der = pem_block(data, PEM_STRING_PUBLIC)) return read_spki(der->bytes());
    if (const auto der = pem_block(data, PEM_STRING_RSA_PUBLIC))
      return Key::adopt(parse_der(der->bytes(), d2i_PublicKey, EVP_PKEY_RSA));
    if (const auto der = pem_block(data, PEM_STRING_X509)) {
      const CPointer<X509, X509_free> certificate(parse_der(der->bytes(), d2i_X509));
      return Key::adopt(certificate ? X509_get_pubkey(certificate.get()) : nullptr);
    }
  } else if (encoding.structure == KeyStructure::kSpki) {
    return read_spki(data);
  } else if (encoding.structure == KeyStructure::kPkcs1) {
    if (auto key = Key::adopt(parse_der(data, d2i_PublicKey, EVP_PKEY_RSA))) return key;
  }
  return read_private_key(data, encoding);
}

Outcome<ByteBuffer> write_key(Key& key, bool with_private, const KeyEncoding& encoding) {
  prefer_seeds();
  if (encoding.cipher && encoding.structure != KeyStructure::kPkcs8)
    return write_encrypted_traditional(key, encoding);
  const char* structure = "type-specific";
  if (encoding.structure == KeyStructure::kPkcs8) structure = "PrivateKeyInfo";
  if (encoding.structure == KeyStructure::kSpki) structure = "SubjectPublicKeyInfo";
  const CPointer<OSSL_ENCODER_CTX, OSSL_ENCODER_CTX_free> encoder(OSSL_ENCODER_CTX_new_for_pkey(
      key.get(), with_private ? EVP_PKEY_KEYPAIR : EVP_PKEY_PUBLIC_KEY,
      encoding.pem ? "PEM" : "DER", structure, nullptr));
  GYRE_OPENSSL(encoder.get());
  if (encoding.cipher) {
    const char* cipher = EVP_CIPHER_get0_name(GYRE_TRY(find_cipher(*encoding.cipher)));
    GYRE_OPENSSL(OSSL_ENCODER_CTX_set_cipher(encoder.get(), cipher, nullptr));
    GYRE_OPENSSL(OSSL_ENCODER_CTX_set_pem_password_cb(encoder.get(), give_passphrase,
                                                      callback_data(encoding)));
  }
  const Bio output = writing_bio();
  GYRE_OPENSSL(OSSL_ENCODER_to_bio(encoder.get(), output.get()));
  const DiscardErrors discard;
  return ByteBuffer(as_bytes(written_to(output)));
}

}  // namespace gyre::crypto
