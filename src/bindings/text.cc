// What TextEncoder, TextDecoder and punycode need beside Buffer's codecs.

#include "engine/binding.h"
#include "engine/encoding.h"
#include "text/charset.h"
#include "text/punycode.h"

namespace gyre::bindings {
namespace {

using text::CharsetDecoder;

std::optional<std::shared_ptr<CharsetDecoder>> open_decoder(const std::string& name, bool fatal) {
  auto decoder = CharsetDecoder::open(name, fatal);
  return decoder ? std::optional(decoder) : std::nullopt;
}

std::optional<Result<v8::Local<v8::String>>> decode(v8::Isolate* isolate, CharsetDecoder& decoder,
                                                    Bytes bytes, bool last) {
  if (bytes.size() / 2 > v8::String::kMaxLength)
    return Result<v8::Local<v8::String>>(engine::string_too_long());
  std::optional<text::Decoded> decoded = decoder.decode(bytes, last);
  if (!decoded) return std::nullopt;
  return engine::new_string(isolate, *decoded);
}

size_t utf16_length(Bytes utf8, size_t size) {
  return text::utf16_length(utf8.first(std::min(size, utf8.size())));
}

constexpr engine::Export kExports[] = {
    engine::type<std::shared_ptr<CharsetDecoder>>("Decoder"),
    // Undefined if ICU does not know the name.
    engine::function<open_decoder>("openDecoder(name, fatal)"),
    // Undefined if a fatal decoder meets malformed input.
    engine::function<decode>("decode(decoder, bytes, last)"),
    // The length of the string in the first `size` bytes.
    engine::function<utf16_length>("utf16Length(utf8: Uint8Array, size)"),
    engine::function<text::punycode_encode>("punycodeEncode(codePoints)"),
    engine::function<text::punycode_decode>("punycodeDecode(encoded)"),
};
const engine::Binding kBinding("text", kExports);

}  // namespace
}  // namespace gyre::bindings
