#include "crypto/digest.h"

#include "bindings/crypto/convert.h"
#include "crypto/algorithms.h"
#include "crypto/settings.h"
#include "engine/encoding.h"
#include "runtime/pooled.h"

namespace gyre {

using crypto::MacSettings;

template <>
constexpr auto engine::kFields<MacSettings> =
    std::tuple{field("algorithm", &MacSettings::algorithm),
               field("digest", &MacSettings::digest),
               field("cipher", &MacSettings::cipher),
               field("iv", &MacSettings::iv),
               field("customization", &MacSettings::customization),
               field("salt", &MacSettings::salt),
               field("length", &MacSettings::length)};

namespace {

using crypto::Hash;
using crypto::Mac;
using crypto::Outcome;
using text::Encoding;
using Data = std::variant<v8::Local<v8::String>, Bytes>;

template <class Running>
Outcome<void> update(v8::Isolate* isolate, Running& running, Data data, Encoding encoding) {
  if (const Bytes* bytes = std::get_if<Bytes>(&data)) return running.update(*bytes);
  const engine::StringChars string(isolate, std::get<0>(data));
  const text::Chars chars = string.get();
  if (const auto* narrow = std::get_if<std::string_view>(&chars)) {
    const Bytes bytes = as_bytes(*narrow);
    if (encoding == Encoding::kLatin1 || (encoding == Encoding::kUtf8 && text::is_ascii(bytes)))
      return running.update(bytes);
  }
  ByteBuffer encoded;
  text::append_bytes(chars, encoding, encoded);
  return running.update(encoded.bytes());
}

template <class Running>
Outcome<v8::Local<v8::String>> finish_as_text(v8::Isolate* isolate, Running& running,
                                              uint32_t length, Encoding encoding) {
  std::array<uint8_t, EVP_MAX_MD_SIZE> small{};
  ByteBuffer large;
  const MutableBytes output =
      (length <= small.size() ? small : large.reserve(length)).first(length);
  GYRE_TRY(running.finish(output));
  return engine::decode(isolate, output, encoding);
}

constexpr engine::Export kExports[] = {
    engine::function<Hash::create>("createHash"),
    engine::function<&Hash::copy>("copyHash"),
    engine::function<&Hash::size>("hashSize"),
    engine::function<&Hash::extendable>("isExtendable"),
    engine::function<update<Hash>>("updateHash"),
    engine::function<&Hash::finish>("finishHash"),
    engine::function<finish_as_text<Hash>>("finishHashAsText"),
    runtime::pooled<crypto::hash_once>("hash"),
    engine::function<Mac::create>("createMac"),
    engine::function<&Mac::size>("macSize"),
    engine::function<&Mac::start>("startMac"),
    engine::function<update<Mac>>("updateMac"),
    engine::function<&Mac::finish>("finishMac"),
    engine::function<finish_as_text<Mac>>("finishMacAsText"),
    runtime::pooled<crypto::mac_once>("mac"),
    engine::function<crypto::equal_in_constant_time>("equalInConstantTime"),
    engine::function<crypto::digest_names>("digestNames"),
    engine::function<crypto::cipher_names>("cipherNames"),
    engine::function<crypto::curve_names>("curveNames"),
    engine::function<crypto::load_configuration>("loadConfiguration"),
    engine::function<crypto::load_legacy_provider>("loadLegacyProvider"),
    engine::function<crypto::create_secure_heap>("createSecureHeap"),
    engine::function<crypto::secure_heap_used>("secureHeapUsed"),
    engine::function<crypto::fips_enabled>("fipsEnabled"),
    engine::function<crypto::enable_fips>("enableFips"),
};
const engine::Binding kBinding("crypto-digest", kExports);

}  // namespace
}  // namespace gyre
