// A URL crosses into JavaScript as its href and the offsets of its parts, so none stays native.

#include "text/url.h"

#include <cstring>

#include "engine/binding.h"
#include "engine/encoding.h"
#include "text/percent.h"

namespace gyre::bindings {
namespace {

using String = v8::Local<v8::String>;
using MaybeHref = std::optional<Result<String>>;
using text::Url;

// `use` must not touch V8's heap.
auto with_utf8(v8::Isolate* isolate, String string, auto use) {
  const engine::StringChars chars(isolate, string);
  const text::Chars view = chars.get();
  const auto* narrow = std::get_if<std::string_view>(&view);
  if (narrow && text::is_ascii(as_bytes(*narrow))) return use(*narrow);
  ByteBuffer utf8;
  text::append_bytes(view, text::Encoding::kUtf8, utf8);
  return use(utf8.text());
}

void store_offsets(const Url& url, MutableBytes offsets) {
  if (offsets.size() == sizeof(ada_url_components))
    std::memcpy(offsets.data(), &url.components(), offsets.size());
}

Result<String> href(v8::Isolate* isolate, const Url& url) {
  return engine::new_latin1_string(isolate, as_bytes(url.href()));
}

MaybeHref parse(v8::Isolate* isolate, MutableBytes offsets, String input) {
  bool canonical = false;
  const std::optional<Url> url = with_utf8(isolate, input, [&](std::string_view utf8) {
    std::optional<Url> parsed = Url::parse(utf8);
    canonical = parsed && parsed->href() == utf8;
    return parsed;
  });
  if (!url) return std::nullopt;
  store_offsets(*url, offsets);
  return canonical ? input : href(isolate, *url);
}

MaybeHref resolve(v8::Isolate* isolate, MutableBytes offsets, String input, std::string_view base) {
  const std::optional<Url> url =
      with_utf8(isolate, input, [&](std::string_view utf8) { return Url::parse(utf8, base); });
  if (!url) return std::nullopt;
  store_offsets(*url, offsets);
  return href(isolate, *url);
}

MaybeHref set_part(v8::Isolate* isolate, MutableBytes offsets, std::string_view old_href,
                   Url::Part part, std::string_view value) {
  std::optional<Url> url = Url::parse(old_href);
  if (!url) return std::nullopt;
  url->set(part, value);
  store_offsets(*url, offsets);
  return href(isolate, *url);
}

Result<String> percent_encode(v8::Isolate* isolate, String string, text::PercentSet set) {
  const ByteBuffer encoded = with_utf8(isolate, string, [&](std::string_view utf8) {
    return text::needs_percent_encoding(utf8, set) ? text::percent_encode(utf8, set) : ByteBuffer();
  });
  return encoded.empty() ? string : engine::new_latin1_string(isolate, encoded.bytes());
}

ByteBuffer percent_decode_bytes(v8::Isolate* isolate, String string, bool plus_is_space) {
  return with_utf8(isolate, string, [&](std::string_view utf8) {
    return text::percent_decode(utf8, plus_is_space);
  });
}

Result<String> percent_decode(v8::Isolate* isolate, String string, bool plus_is_space) {
  return engine::decode(isolate, percent_decode_bytes(isolate, string, plus_is_space).bytes(),
                        text::Encoding::kUtf8);
}

constexpr engine::Export kExports[] = {
    engine::enumeration<Url::Part>("Part"),
    engine::enumeration<text::PercentSet>("PercentSet"),
    // These three return the href, or undefined if there is no such URL, and fill `offsets` with
    // ada_url_components.
    engine::function<parse>("parse(offsets: Int32Array, input)"),
    engine::function<resolve>("resolve(offsets: Int32Array, input, base)"),
    engine::function<set_part>("setPart(offsets: Int32Array, href, part, value)"),
    engine::function<percent_encode>("percentEncode(text, set)"),
    // Malformed UTF-8 becomes U+FFFD.
    engine::function<percent_decode>("percentDecode(text, plusIsSpace)"),
    engine::function<percent_decode_bytes>("percentDecodeBytes(text, plusIsSpace)"),
    // Both give '' for a domain that is not valid.
    engine::function<text::domain_to_host>("domainToHost(domain)"),
    engine::function<text::idna_to_ascii>("idnaToAscii(domain)"),
    engine::function<text::idna_to_unicode>("idnaToUnicode(domain)"),
};
const engine::Binding kBinding("url", kExports);

}  // namespace
}  // namespace gyre::bindings
