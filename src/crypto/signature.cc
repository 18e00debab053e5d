#include "crypto/signature.h"

#include <openssl/ec.h>
#include <openssl/rsa.h>

#include "crypto/algorithms.h"
#include "crypto/bignum.h"
#include "crypto/params.h"

namespace gyre::crypto {
namespace {

// DSA's signatures have the same structure.
using NumberPair = CPointer<ECDSA_SIG, ECDSA_SIG_free>;

// The bytes that each of r and s takes in IEEE P1363, or 0 if that form is not in use.
int p1363_width(const Key& key, const SignatureSettings& settings) {
  if (!settings.p1363) return 0;
  return ((key.is("EC") ? key.bits() : key.details().divisor_length.value_or(0)) + 7) / 8;
}

Outcome<ByteBuffer> der_to_p1363(Bytes der, int width) {
  const uint8_t* cursor = der.data();
  const NumberPair pair(d2i_ECDSA_SIG(nullptr, &cursor, static_cast<long>(der.size())));
  GYRE_OPENSSL(pair.get());
  ByteBuffer joined = to_bytes(ECDSA_SIG_get0_r(pair.get()), width);
  joined.append(to_bytes(ECDSA_SIG_get0_s(pair.get()), width).bytes());
  return joined;
}

ByteBuffer p1363_to_der(Bytes joined, size_t width) {
  const NumberPair pair(ECDSA_SIG_new());
  ECDSA_SIG_set0(pair.get(), to_bignum(joined.first(width)).release(),
                 to_bignum(joined.last(width)).release());
  ByteBuffer der = output_buffer(i2d_ECDSA_SIG(pair.get(), nullptr));
  uint8_t* cursor = der.data();
  i2d_ECDSA_SIG(pair.get(), &cursor);
  return der;
}

// One signing or verifying: of a whole message, or of a digest.
struct Operation {
  CPointer<EVP_MD_CTX, EVP_MD_CTX_free> message;
  PkeyContext digest;
};

Outcome<Operation> begin(const Key& key, const SignatureSettings& settings, bool signing) {
  const EVP_MD* digest = settings.digest ? GYRE_TRY(find_digest(*settings.digest)) : nullptr;
  Operation operation;
  EVP_PKEY_CTX* context = nullptr;
  if (settings.prehashed) {
    if (!key.is_rsa() && !key.is("EC") && !key.is("DSA") && !key.is("SM2")) {
      return fail("ERR_CRYPTO_UNSUPPORTED_OPERATION", "Unsupported crypto operation");
    }
    operation.digest = key.new_context();
    context = operation.digest.get();
    GYRE_OPENSSL((signing ? EVP_PKEY_sign_init : EVP_PKEY_verify_init)(context));
  } else {
    Params params;
    if (settings.context && settings.context->size() > 0) {
      // Others would ignore it, and sign with no context at all.
      if (key.is_rsa() || key.is("EC") || key.is("DSA"))
        return fail("ERR_CRYPTO_OPERATION_FAILED", "Context parameter is unsupported");
      if (key.is("ED25519")) params.text(OSSL_SIGNATURE_PARAM_INSTANCE, "Ed25519ctx");
      params.bytes(OSSL_SIGNATURE_PARAM_CONTEXT_STRING, settings.context->bytes());
    }
    operation.message.reset(EVP_MD_CTX_new());
    GYRE_OPENSSL((signing ? EVP_DigestSignInit_ex : EVP_DigestVerifyInit_ex)(
        operation.message.get(), &context, digest ? EVP_MD_get0_name(digest) : nullptr, nullptr,
        nullptr, key.get(), params.get()));
  }
  if (key.is_rsa()) {
    const int padding =
        settings.padding.value_or(key.is("RSA") ? RSA_PKCS1_PADDING : RSA_PKCS1_PSS_PADDING);
    GYRE_OPENSSL(EVP_PKEY_CTX_set_rsa_padding(context, padding));
    if (padding == RSA_PKCS1_PSS_PADDING && settings.salt_length)
      GYRE_OPENSSL(EVP_PKEY_CTX_set_rsa_pss_saltlen(context, *settings.salt_length));
  }
  if (settings.prehashed) GYRE_OPENSSL(EVP_PKEY_CTX_set_signature_md(context, digest));
  return operation;
}

}  // namespace

Outcome<ByteBuffer> sign(Key& key, const SignatureSettings& settings, const SecureBytes& data) {
  const DiscardErrors discard;
  const Operation operation = GYRE_TRY(begin(key, settings, true));
  size_t size = std::max(EVP_PKEY_get_size(key.get()), 0);
  ByteBuffer signature = output_buffer(size);
  GYRE_OPENSSL(operation.digest ? EVP_PKEY_sign(operation.digest.get(), signature.data(), &size,
                                                data.data(), data.size())
                                : EVP_DigestSign(operation.message.get(), signature.data(), &size,
                                                 data.data(), data.size()));
  signature.truncate(size);
  if (const int width = p1363_width(key, settings)) return der_to_p1363(signature.bytes(), width);
  return signature;
}

Outcome<bool> verify(Key& key, const SignatureSettings& settings, const SecureBytes& data,
                     const SecureBytes& signature) {
  const DiscardErrors discard;
  const Operation operation = GYRE_TRY(begin(key, settings, false));
  Bytes bytes = signature.bytes();
  ByteBuffer der;
  if (const size_t width = p1363_width(key, settings)) {
    if (bytes.size() != 2 * width) return false;
    der = p1363_to_der(bytes, width);
    bytes = der.bytes();
  }
  return 1 == (operation.digest ? EVP_PKEY_verify(operation.digest.get(), bytes.data(),
                                                  bytes.size(), data.data(), data.size())
                                : EVP_DigestVerify(operation.message.get(), bytes.data(),
                                                   bytes.size(), data.data(), data.size()));
}

}  // namespace gyre::crypto
