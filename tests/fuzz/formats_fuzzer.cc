// The smaller formats. The first byte of the input chooses one.

#include <ares.h>
#include <fcntl.h>

#include "base/c_pointer.h"
#include "fuzz.h"
#include "io/dns/record.h"
#include "io/net/address.h"
#include "modules/cache/key.h"
#include "modules/cache/store.h"
#include "modules/mappings.h"
#include "text/charset.h"
#include "text/percent.h"
#include "text/punycode.h"
#include "text/search.h"

namespace gyre::fuzz {
namespace {

using text::Encoding;

// A private folder that is removed at exit.
struct CacheFolder {
  CacheFolder() {
    GYRE_CHECK(mkdtemp(path.data()));
    store = modules::CacheStore::open(path).value();
    store->save(key, ByteBuffer(as_bytes("the saved value")));
    store->flush();
    entry = Fd(open((path + "/" + key).c_str(), O_RDWR));
    saved.commit(read(entry.get(), saved.reserve(64).data(), 64));
  }
  ~CacheFolder() {
    for (const std::string& name : {key, std::string("tally")}) unlink((path + "/" + name).c_str());
    rmdir(path.c_str());
  }

  std::string path = P_tmpdir "/gyre-fuzz-XXXXXX";
  std::string key = modules::cache_key({});
  std::shared_ptr<modules::CacheStore> store;
  Fd entry;
  ByteBuffer saved;
};

// The input is damage: its bytes flip those of a saved entry, and its size is the file's.
void check_cache_entry(std::string_view input) {
  static const CacheFolder folder;
  std::string file(input);
  for (size_t i = 0; i < std::min(file.size(), folder.saved.size()); i++) {
    file[i] ^= folder.saved.text()[i];
  }
  GYRE_CHECK(std::cmp_equal(pwrite(folder.entry.get(), file.data(), file.size(), 0), file.size()));
  GYRE_CHECK(ftruncate(folder.entry.get(), file.size()) == 0);
  const std::optional<ByteBuffer> found = folder.store->find(folder.key);
  // A fuzzer that watches comparisons can forge a checksum, which is no accident.
  if (found) GYRE_CHECK(found->text() == file.substr(0, file.size() - 4));
  if (file == folder.saved.text()) GYRE_CHECK(found.has_value());
  const auto damaged = std::ranges::count_if(input, [](char byte) { return byte != 0; });
  if (file.size() == folder.saved.size() && damaged == 1) GYRE_CHECK(!found);
}

void check_dns_answer(std::string_view input) {
  CPointer<ares_dns_record_t, ares_dns_record_destroy> response;
  if (ares_dns_parse(as_bytes(input).data(), input.size(), 0, std::out_ptr(response))) return;
  GYRE_CHECK(io::read_answers(response.get()).size() ==
             ares_dns_record_rr_cnt(response.get(), ARES_SECTION_ANSWER));
}

void check_ip_address(std::string_view input) {
  const auto address = io::Address::from_ip(input);
  GYRE_CHECK(io::ip_version(input) == (address ? address->ip_version() : 0));
  if (address) GYRE_CHECK(io::Address::from_ip(address->text())->text() == address->text());
}

void check_mappings(std::string_view input) {
  modules::Mappings mappings;
  mappings.add_section(input, {.source = 0, .name = 0});
  mappings.add_section(input, {.line = INT32_MAX - 1, .column = INT32_MAX});
  for (const int32_t line : {0, 2, INT32_MAX}) {
    for (const int32_t column : {0, 40, INT32_MAX}) {
      const auto entry = mappings.find(line, column);
      if (!entry) continue;
      GYRE_CHECK(std::pair(entry->line, entry->column) <= std::pair(line, column));
      GYRE_CHECK(mappings.find(entry->line, entry->column)->source == entry->source);
    }
  }
}

void check_punycode(std::string_view input) {
  input = input.substr(0, 256);  // A label is short, and the algorithm is quadratic.
  std::vector<uint32_t> points;
  for (const uint8_t byte : input) points.push_back(byte < 0xc0 ? byte : byte * 4000);
  for (const auto& label : {points, text::punycode_decode(input).value_or(points)}) {
    const auto encoded = text::punycode_encode(label);
    if (encoded) GYRE_CHECK(text::punycode_decode(*encoded) == label);
  }
}

void check_percent(std::string_view input) {
  GYRE_CHECK(text::percent_decode(input, true).size() <= input.size());
  for (const auto set : {text::PercentSet::kForm, text::PercentSet::kFilePath}) {
    const ByteBuffer encoded = text::percent_encode(input, set);
    GYRE_CHECK(text::needs_percent_encoding(input, set) == (encoded.text() != input));
    GYRE_CHECK(text::percent_decode(encoded.text(), set == text::PercentSet::kForm).text() ==
               input);
  }
}

// simdutf is not instrumented, so a write past the end shows only in the bytes behind it.
std::string encode(const text::Chars& chars, Encoding encoding, size_t room) {
  const std::string guard(64, '!');
  std::string bytes = std::string(room, 0) + guard;
  const size_t size =
      text::to_bytes(chars, encoding, {reinterpret_cast<uint8_t*>(bytes.data()), room});
  GYRE_CHECK(size <= room && bytes.ends_with(guard));
  return bytes.substr(0, size);
}

void check_codecs(std::string_view input) {
  const text::Decoded wide = text::from_bytes(as_bytes(input), Encoding::kUtf16le);
  const auto encoding =
      static_cast<Encoding>(input.size() % (std::to_underlying(Encoding::kLast) + 1));
  for (const text::Chars& chars : {text::Chars(input), wide.chars}) {
    const std::string all = encode(chars, encoding, text::byte_length(chars, encoding));
    GYRE_CHECK(all == encode(chars, encoding, input.size() * 4));
    GYRE_CHECK(all.starts_with(encode(chars, encoding, all.size() * 2 / 3)));
    if (encoding == Encoding::kUtf8) GYRE_CHECK(text::is_utf8(as_bytes(all)));
    ByteBuffer strict;
    if (text::decode_strict_base64(chars, strict) != text::Base64Fault::kNone) continue;
    GYRE_CHECK(strict.text() == encode(chars, Encoding::kBase64, input.size()));
  }

  const text::Decoded decoded = text::from_bytes(as_bytes(input), encoding);
  GYRE_CHECK(text::length(decoded.chars) >= text::min_length(input.size(), encoding));
  const bool loses = (encoding == Encoding::kUtf8 && !text::is_utf8(as_bytes(input))) ||
                     (encoding == Encoding::kAscii && !text::is_ascii(as_bytes(input))) ||
                     (encoding == Encoding::kUtf16le && input.size() % 2 == 1);
  GYRE_CHECK(loses || encode(decoded.chars, encoding, input.size()) == input);
}

void check_charset(std::string_view input) {
  constexpr const char* kNames[] = {"utf-8", "utf-16be", "shift_jis", "gb18030", "euc-kr"};
  const auto decoder = text::CharsetDecoder::open(kNames[input.size() % std::size(kNames)], false);
  const auto decode = [&](const Pieces& pieces) {
    std::u16string all;
    for (const Bytes piece : pieces) all += std::get<1>(decoder->decode(piece, false)->chars);
    return all.append(std::get<1>(decoder->decode({}, true)->chars));
  };
  GYRE_CHECK(decode(cut(input, 5)) == decode(whole(input)));
}

void check_search(std::string_view input) {
  const std::string_view needle = take_line(input);
  if (needle.empty()) return;
  const auto place = [](std::optional<size_t> found) { return found.value_or(std::string::npos); };
  GYRE_CHECK(place(text::find_first(as_bytes(input), as_bytes(needle), 1)) == input.find(needle));
  GYRE_CHECK(place(text::find_last(as_bytes(input), as_bytes(needle), 1)) == input.rfind(needle));
}

void check(std::string_view input) {
  constexpr std::pair<char, void (*)(std::string_view)> kFormats[] = {
      {'c', check_cache_entry}, {'d', check_dns_answer}, {'i', check_ip_address},
      {'m', check_mappings},    {'p', check_punycode},   {'%', check_percent},
      {'b', check_codecs},      {'t', check_charset},    {'s', check_search}};
  for (const auto [mark, check_format] : kFormats) {
    if (input.starts_with(mark)) check_format(input.substr(1));
  }
}

}  // namespace
}  // namespace gyre::fuzz

GYRE_FUZZER(gyre::fuzz::check)
