#include "text/encoding.h"

#include <simdutf.h>
#include <unicode/ustring.h>

#include <array>
#include <cstring>
#include <string>

#include "text/hex.h"

namespace gyre::text {
namespace {

using std::string_view;
using std::u16string_view;

const char* as_chars(Bytes bytes) { return reinterpret_cast<const char*>(bytes.data()); }
char* as_chars(MutableBytes bytes) { return reinterpret_cast<char*>(bytes.data()); }

size_t utf8_length(string_view text) {
  // Checking is several times faster than counting.
  if (is_ascii(as_bytes(text))) return text.size();
  return simdutf::utf8_length_from_latin1(text.data(), text.size());
}

size_t utf8_length(u16string_view text) {
  return simdutf::utf8_length_from_utf16_with_replacement(text.data(), text.size()).count;
}

size_t write_latin1(auto text, MutableBytes into) {
  const size_t count = std::min(text.size(), into.size());
  std::copy_n(text.begin(), count, as_chars(into));
  return count;
}

size_t convert_to_utf8(string_view text, char* to) {
  return simdutf::convert_latin1_to_utf8(text.data(), text.size(), to);
}

size_t convert_to_utf8(u16string_view text, char* to) {
  return simdutf::convert_valid_utf16_to_utf8(text.data(), text.size(), to);
}

// Converts pieces that are sure to fit: convert_utf16_to_utf8_safe() can write past the end.
size_t write_fitting_utf8(auto text, MutableBytes into) {
  size_t written = 0;
  while (!text.empty()) {
    const size_t room = into.size() - written;
    size_t count = std::clamp<size_t>(room / 3, 1, text.size());
    if (U16_IS_LEAD(text[count - 1])) count = count == 1 ? 2 : count - 1;
    if (count * 3 > room && utf8_length(text.substr(0, count)) > room) break;
    written += convert_to_utf8(text.substr(0, count), as_chars(into) + written);
    text.remove_prefix(count);
  }
  return written;
}

size_t write_utf8(string_view text, MutableBytes into) {
  text = text.substr(0, into.size());
  return is_ascii(as_bytes(text)) ? write_latin1(text, into) : write_fitting_utf8(text, into);
}

size_t write_utf8(u16string_view text, MutableBytes into) {
  text = text.substr(0, into.size());
  if (simdutf::validate_utf16(text.data(), text.size())) return write_fitting_utf8(text, into);
  std::u16string mended(text.size(), 0);
  simdutf::to_well_formed_utf16(text.data(), text.size(), mended.data());
  return write_fitting_utf8(u16string_view(mended), into);
}

// `into` need not be aligned.
size_t write_utf16(string_view text, MutableBytes into) {
  const size_t count = std::min(text.size(), into.size() / 2);
  for (size_t i = 0; i < count; i++) {
    const char16_t unit = static_cast<uint8_t>(text.data()[i]);
    std::memcpy(into.data() + i * 2, &unit, 2);
  }
  return count * 2;
}

size_t write_utf16(u16string_view text, MutableBytes into) {
  const size_t size = std::min(text.size(), into.size() / 2) * 2;
  std::copy_n(reinterpret_cast<const uint8_t*>(text.data()), size, into.data());
  return size;
}

size_t write_hex(auto text, MutableBytes into) {
  const size_t count = std::min(text.size() / 2, into.size());
  const auto* digit = text.data();
  for (size_t i = 0; i < count; i++, digit += 2) {
    const int byte = hex_byte(digit[0], digit[1]);
    if (byte < 0) return i;
    into.data()[i] = byte;
  }
  return count;
}

size_t base64_bound(auto text) {
  for (int i = 0; i < 2 && text.ends_with('='); i++) text.remove_suffix(1);
  return text.size() * 3 / 4;
}

size_t write_base64(string_view text, MutableBytes into) {
  const auto decode = [&](MutableBytes room) {
    const auto run = [&](string_view digits, simdutf::base64_options options) {
      return simdutf::base64_to_binary(digits.data(), digits.size(), as_chars(room), options);
    };
    // Skipping stray characters takes twice as long, and few inputs have any.
    const simdutf::result clean = run(text, simdutf::base64_default_or_url);
    if (clean.error == simdutf::SUCCESS) return clean.count;
    return run(text.substr(0, text.find('=')), simdutf::base64_default_or_url_accept_garbage).count;
  };
  if (base64_bound(text) <= into.size()) return decode(into);
  ByteBuffer whole;
  whole.commit(decode(whole.reserve(base64_bound(text))));
  return write_latin1(whole.text(), into);
}

size_t write_base64(u16string_view text, MutableBytes into) {
  return write_base64(std::string(text.begin(), text.end()), into);
}

// `write` fills room for `bound` characters, and returns how many it used.
template <class Char>
Decoded make_chars(size_t bound, auto write) {
  ByteBuffer storage;
  auto* chars = reinterpret_cast<Char*>(storage.reserve(bound * sizeof(Char)).data());
  const size_t count = write(chars);
  storage.commit(count * sizeof(Char));
  return {std::basic_string_view<Char>(chars, count), std::move(storage)};
}

Decoded read_utf8(string_view utf8) {
  // V8 keeps Latin-1 in a byte a character, and takes longer to narrow it than this takes to fail.
  // Only the form that reports errors stops at the first.
  Decoded narrow = make_chars<char>(utf8.size(), [&](char* chars) -> size_t {
    const auto result =
        simdutf::convert_utf8_to_latin1_with_errors(utf8.data(), utf8.size(), chars);
    return result.error == simdutf::SUCCESS ? result.count : 0;
  });
  if (!narrow.storage.empty()) return narrow;
  return make_chars<char16_t>(utf8.size(), [&](char16_t* chars) -> size_t {
    if (const size_t count = simdutf::convert_utf8_to_utf16(utf8.data(), utf8.size(), chars))
      return count;
    // simdutf refuses malformed input; ICU replaces it as the Encoding standard says.
    const auto size = static_cast<int32_t>(utf8.size());
    int32_t count = 0;
    UErrorCode status = U_ZERO_ERROR;
    u_strFromUTF8WithSub(chars, size, &count, utf8.data(), static_cast<int32_t>(utf8.size()),
                         0xfffd, nullptr, &status);
    return count;
  });
}

Decoded read_utf16(Bytes bytes) {
  const size_t count = bytes.size() / 2;
  return make_chars<char16_t>(count, [&](char16_t* chars) {
    std::copy_n(bytes.data(), count * 2, reinterpret_cast<uint8_t*>(chars));
    return count;
  });
}

Decoded read_ascii(Bytes bytes) {
  return make_chars<char>(bytes.size(), [&](char* chars) {
    std::ranges::transform(bytes, chars, [](uint8_t byte) { return byte & 0x7f; });
    return bytes.size();
  });
}

// Arithmetic in blocks of a fixed size, which the compiler turns into SIMD.
template <size_t kBlock>
void spell_hex(const uint8_t* __restrict bytes, char* __restrict chars) {
  const auto digit = [](uint8_t nibble) {
    return static_cast<char>(nibble + (nibble > 9 ? 'a' - 10 : '0'));
  };
  for (size_t i = 0; i < kBlock; i++) {
    chars[i * 2] = digit(bytes[i] >> 4);
    chars[i * 2 + 1] = digit(bytes[i] & 15);
  }
}

Decoded read_hex(Bytes bytes) {
  return make_chars<char>(bytes.size() * 2, [&](char* chars) {
    size_t at = 0;
    for (; at + 16 <= bytes.size(); at += 16) spell_hex<16>(&bytes[at], chars + at * 2);
    for (; at < bytes.size(); at++) spell_hex<1>(&bytes[at], chars + at * 2);
    return bytes.size() * 2;
  });
}

Decoded read_base64(string_view bytes, simdutf::base64_options alphabet) {
  return make_chars<char>((bytes.size() + 2) / 3 * 4, [&](char* chars) {
    return simdutf::binary_to_base64(bytes.data(), bytes.size(), chars, alphabet);
  });
}

}  // namespace

size_t byte_length(const Chars& chars, Encoding encoding) {
  const auto measure = [&](auto text) -> size_t {
    switch (encoding) {
      case Encoding::kUtf8:
        return utf8_length(text);
      case Encoding::kLatin1:
      case Encoding::kAscii:
        return text.size();
      case Encoding::kUtf16le:
        return text.size() * 2;
      case Encoding::kHex:
        return text.size() / 2;
      case Encoding::kBase64:
      case Encoding::kBase64Url:
        return base64_bound(text);
    }
    std::unreachable();
  };
  return std::visit(measure, chars);
}

size_t to_bytes(const Chars& chars, Encoding encoding, MutableBytes into) {
  const auto write = [&](auto text) -> size_t {
    switch (encoding) {
      case Encoding::kUtf8:
        return write_utf8(text, into);
      case Encoding::kLatin1:
      case Encoding::kAscii:
        return write_latin1(text, into);
      case Encoding::kUtf16le:
        return write_utf16(text, into);
      case Encoding::kHex:
        return write_hex(text, into);
      case Encoding::kBase64:
      case Encoding::kBase64Url:
        return write_base64(text, into);
    }
    std::unreachable();
  };
  return into.empty() ? 0 : std::visit(write, chars);
}

void append_bytes(const Chars& chars, Encoding encoding, ByteBuffer& to) {
  // For short text, reserving the most that it could need is cheaper than measuring it.
  constexpr size_t kWorthMeasuring = 16 * 1024;
  const bool is_short = encoding == Encoding::kUtf8 && length(chars) < kWorthMeasuring;
  const size_t bound = is_short ? length(chars) * 3 : byte_length(chars, encoding);
  to.commit(to_bytes(chars, encoding, to.reserve(bound)));
}

size_t min_length(size_t byte_count, Encoding encoding) {
  switch (encoding) {
    case Encoding::kUtf8:
      return byte_count / 3;
    case Encoding::kLatin1:
    case Encoding::kAscii:
      return byte_count;
    case Encoding::kUtf16le:
      return byte_count / 2;
    case Encoding::kHex:
      return byte_count * 2;
    case Encoding::kBase64:
    case Encoding::kBase64Url:
      return byte_count / 3 * 4;
  }
  std::unreachable();
}

Decoded from_bytes(Bytes bytes, Encoding encoding) {
  const string_view raw = as_text(bytes);
  switch (encoding) {
    case Encoding::kUtf8:
      return is_ascii(bytes) ? Decoded{raw} : read_utf8(raw);
    case Encoding::kLatin1:
      return {raw};
    case Encoding::kAscii:
      return is_ascii(bytes) ? Decoded{raw} : read_ascii(bytes);
    case Encoding::kUtf16le:
      return read_utf16(bytes);
    case Encoding::kHex:
      return read_hex(bytes);
    case Encoding::kBase64:
      return read_base64(raw, simdutf::base64_default);
    case Encoding::kBase64Url:
      return read_base64(raw, simdutf::base64_url);
  }
  std::unreachable();
}

bool is_ascii(Bytes bytes) {
  // simdutf copies what does not fill a block into a padded one, which is slow for short text.
  constexpr size_t kBlock = 64;
  const size_t in_blocks = bytes.size() < 2 * kBlock ? 0 : bytes.size() / kBlock * kBlock;
  if (in_blocks > 0 && !simdutf::validate_ascii(as_chars(bytes), in_blocks)) return false;
  uint64_t seen = 0;
  const auto add_word = [&](size_t at) {
    uint64_t word = 0;
    std::memcpy(&word, bytes.data() + at, sizeof word);
    seen |= word;
  };
  if (bytes.size() < sizeof seen) {
    for (const uint8_t byte : bytes) seen |= byte;
  } else {
    const size_t last = bytes.size() - sizeof seen;
    for (size_t at = in_blocks; at < last; at += sizeof seen) add_word(at);
    add_word(last);
  }
  return (seen & 0x8080'8080'8080'8080) == 0;
}

bool is_utf8(Bytes bytes) { return simdutf::validate_utf8(as_chars(bytes), bytes.size()); }

size_t utf16_length(Bytes valid_utf8) {
  return simdutf::utf16_length_from_utf8(as_chars(valid_utf8), valid_utf8.size());
}

Base64Fault decode_strict_base64(const Chars& chars, ByteBuffer& to) {
  const auto decode = [&](auto text) {
    return simdutf::base64_to_binary(text.data(), text.size(), as_chars(to.reserve(text.size())));
  };
  const simdutf::result result = std::visit(decode, chars);
  if (result.error == simdutf::BASE64_INPUT_REMAINDER) return Base64Fault::kBadLength;
  if (result.error != simdutf::SUCCESS) return Base64Fault::kBadCharacter;
  to.commit(result.count);
  return Base64Fault::kNone;
}

}  // namespace gyre::text
