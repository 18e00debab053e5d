#include "crypto/digest.h"

#include "bindings/crypto/convert.h"
#include "crypto/algorithms.h"
#include "crypto/settings.h"
#include "engine/encoding.h"
#include "engine/read_bytes.h"
#include "runtime/brief.h"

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
using crypto::SecureBytes;
using engine::ReadBytes;
using text::Encoding;
using Data = std::variant<v8::Local<v8::String>, ReadBytes>;

template <class Running>
Outcome<void> update(v8::Isolate* isolate, Running& running, const Data& data, Encoding encoding) {
  if (const auto* bytes = std::get_if<ReadBytes>(&data)) return running.update(bytes->get());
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
Outcome<void> finish(Running& running, MutableBytes into, uint32_t length) {
  return running.finish(into.first(std::min<size_t>(length, into.size())));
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

bool equal(const ReadBytes& a, const ReadBytes& b) {
  return crypto::equal_in_constant_time(a.get(), b.get());
}

// Asking for the buffer of a small typed array would make V8 create one.
bool is_on_shared_memory(v8::Local<v8::ArrayBufferView> view) {
  return view->HasBuffer() && view->Buffer()->IsSharedArrayBuffer();
}

size_t hash_work(const std::string&, const SecureBytes& data, std::optional<uint32_t> length) {
  return data.size() + length.value_or(0);
}

constexpr auto kHmacWork = [](const std::string&, const auto&... inputs) {
  return (inputs.size() + ...);
};

constexpr engine::Export kExports[] = {
    engine::type<std::shared_ptr<Hash>>("Hash"),
    engine::type<std::shared_ptr<Mac>>("Mac"),
    engine::type<std::shared_ptr<crypto::SecureBytes>>("SecretHandle"),
    // Copied at the call. A string is taken as UTF-8.
    engine::type<crypto::SecureBytes>("Copied"),
    engine::type<MacSettings>("MacSettings"),
    // Finishing a hash starts it again.
    engine::function<Hash::create>("createHash(algorithm)"),
    engine::function<&Hash::copy>("copyHash(hash)"),
    engine::function<&Hash::size>("hashSize(hash)"),
    engine::function<&Hash::extendable>("isExtendable(hash)"),
    engine::function<update<Hash>>("updateHash(hash, data, encoding)"),
    engine::function<finish<Hash>>("finishHash(hash, into, length)"),
    engine::function<finish_as_text<Hash>>("finishHashAsText(hash, length, encoding)"),
    runtime::pooled_unless_brief<crypto::hash_once, hash_work>("hash(algorithm, data, length)"),
    engine::function<Mac::create>("createMac(settings)"),
    // Known once it has started.
    engine::function<&Mac::size>("macSize(mac)"),
    engine::function<&Mac::start>("startMac(mac, key)"),
    engine::function<update<Mac>>("updateMac(mac, data, encoding)"),
    engine::function<finish<Mac>>("finishMac(mac, into, length)"),
    engine::function<finish_as_text<Mac>>("finishMacAsText(mac, length, encoding)"),
    runtime::pooled<crypto::mac_once>("mac(settings, key, data)"),
    runtime::pooled_unless_brief<crypto::hmac_once, kHmacWork>("hmac(digest, key, data)"),
    runtime::pooled_unless_brief<crypto::verify_hmac, kHmacWork>(
        "verifyHmac(digest, key, data, claimed)"),
    engine::function<equal>("equalInConstantTime(a, b)"),
    engine::function<is_on_shared_memory>("isOnSharedMemory(view)"),
    engine::function<crypto::digest_names>("digestNames()"),
    engine::function<crypto::cipher_names>("cipherNames()"),
    engine::function<crypto::curve_names>("curveNames()"),
    engine::function<crypto::load_configuration>("loadConfiguration(path, section, isRequired)"),
    engine::function<crypto::load_legacy_provider>("loadLegacyProvider()"),
    engine::function<crypto::create_secure_heap>("createSecureHeap(size, smallestAllocation)"),
    engine::function<crypto::secure_heap_used>("secureHeapUsed()"),
    engine::function<crypto::fips_enabled>("fipsEnabled()"),
    engine::function<crypto::enable_fips>("enableFips(enable)"),
};
const engine::Binding kBinding("crypto-digest", kExports);

}  // namespace
}  // namespace gyre
