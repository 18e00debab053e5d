#include "http/syntax.h"

#include <emmintrin.h>

#include <bit>
#include <cstring>

namespace gyre::http {
namespace {

// clang-format off
constexpr auto kNames = std::to_array<std::string_view>({
    "", "connection", "content-length", "expect", "host", "proxy-connection", "transfer-encoding",
    "upgrade", "accept", "accept-encoding", "accept-language", "accept-ranges", "age",
    "authorization", "cache-control", "content-disposition", "content-encoding", "content-type",
    "cookie", "date", "dnt", "etag", "expires", "forwarded", "if-match", "if-modified-since",
    "if-none-match", "keep-alive", "last-modified", "location", "origin", "pragma", "priority",
    "range", "referer", "sec-ch-ua", "sec-ch-ua-mobile", "sec-ch-ua-platform", "sec-fetch-dest",
    "sec-fetch-mode", "sec-fetch-site", "sec-fetch-user", "server", "set-cookie", "te", "traceparent",
    "upgrade-insecure-requests", "user-agent", "vary", "via", "x-forwarded-for", "x-forwarded-host",
    "x-forwarded-port", "x-forwarded-proto", "x-powered-by", "x-real-ip", "x-request-id",
    "x-requested-with"});
// clang-format on
static_assert(kNames[static_cast<size_t>(FieldId::kUpgrade)] == "upgrade");

constexpr uint8_t hash(std::string_view name) {
  return name.size() * 29 + (name.front() | 0x20) * 7 + (name.back() | 0x20);
}

// Open addressing; 0 is an empty slot.
constexpr auto kSlots = [] {
  std::array<uint8_t, 256> slots{};
  for (size_t id = 1; id < kNames.size(); id++) {
    uint8_t slot = hash(kNames[id]);
    while (slots[slot] != 0) slot++;
    slots[slot] = id;
  }
  return slots;
}();

template <class Word>
Word load(const char* from) {
  Word word;
  std::memcpy(&word, from, sizeof word);
  return word;
}

// Scanning goes a block at a time, since a loop over bytes ends in a mispredicted branch.
using Block [[gnu::vector_size(16)]] = uint8_t;

// Two overlapping loads, so as not to read past `text`, which is shorter than a block.
Block load_short(std::string_view text) {
  const size_t size = text.size();
  unsigned __int128 bits = 0;
  if (size >= 8) {
    bits = load<uint64_t>(&text[size - 8]);
    bits = bits << 8 * (size - 8) | load<uint64_t>(text.data());
  } else if (size >= 4) {
    bits =
        uint64_t{load<uint32_t>(&text[size - 4])} << 8 * (size - 4) | load<uint32_t>(text.data());
  } else {
    for (size_t i = 0; i < size; i++) bits |= uint32_t{static_cast<uint8_t>(text[i])} << 8 * i;
  }
  return std::bit_cast<Block>(bits);
}

unsigned mask_of(auto matches) { return _mm_movemask_epi8(std::bit_cast<__m128i>(matches)); }

// The place of the first byte that `test` picks out of its block, or the size.
size_t find_first(std::string_view text, auto test) {
  if (text.size() < sizeof(Block))
    return std::countr_zero(mask_of(test(load_short(text))) | 1U << text.size());
  const size_t last = text.size() - sizeof(Block);
  for (size_t at = 0;; at = std::min(at + sizeof(Block), last)) {
    const unsigned found = mask_of(test(load<Block>(text.data() + at)));
    if (found != 0) return at + std::countr_zero(found);
    if (at == last) return text.size();
  }
}

// `known` has only lower-case letters and hyphens, and no other character of a token becomes one of
// those by gaining the 0x20 bit.
bool is_spelled(std::string_view token, std::string_view known) {
  if (token.size() != known.size()) return false;
  if (token.size() < 8) return equals_ignoring_case(token, known);
  const size_t last = token.size() - 8;
  for (size_t at = 0;; at = std::min(at + 8, last)) {
    const uint64_t lower = load<uint64_t>(token.data() + at) | 0x2020202020202020;
    if (lower != load<uint64_t>(known.data() + at)) return false;
    if (at == last) return true;
  }
}

}  // namespace

std::span<const std::string_view> known_field_names() { return kNames; }

FieldId find_field(std::string_view name) {
  for (uint8_t slot = hash(name); kSlots[slot] != 0; slot++) {
    if (is_spelled(name, kNames[kSlots[slot]])) return static_cast<FieldId>(kSlots[slot]);
  }
  return FieldId::kUnknown;
}

size_t token_length(std::string_view text) {
  const auto is_unusual = [](Block c) { return ~(((c | 0x20) - 'a' < 26) | (c == '-')); };
  size_t length = find_first(text, is_unusual);
  while (length < text.size() && is_token_char(text[length])) length++;
  return length;
}

bool has_control(std::string_view text) {
  const auto is_control = [](Block c) { return ((c < ' ') & (c != '\t')) | (c == 0x7f); };
  return find_first(text, is_control) < text.size();
}

bool is_visible(std::string_view text) {
  return find_first(text, [](Block c) { return (c <= ' ') | (c >= 0x7f); }) == text.size();
}

}  // namespace gyre::http
