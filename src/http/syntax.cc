#include "http/syntax.h"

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

}  // namespace

std::span<const std::string_view> known_field_names() { return kNames; }

FieldId find_field(std::string_view name) {
  for (uint8_t slot = hash(name); kSlots[slot] != 0; slot++) {
    if (equals_ignoring_case(name, kNames[kSlots[slot]])) return static_cast<FieldId>(kSlots[slot]);
  }
  return FieldId::kUnknown;
}

bool has_control(std::string_view text) {
  using Block [[gnu::vector_size(16)]] = uint8_t;
  Block found{};
  for (; text.size() >= sizeof(Block); text.remove_prefix(sizeof(Block))) {
    Block block;
    std::memcpy(&block, text.data(), sizeof block);
    found |= ((block < ' ') & (block != '\t')) | (block == 0x7f);
  }
  std::array<uint64_t, 2> halves;
  std::memcpy(halves.data(), &found, sizeof found);
  return (halves[0] | halves[1]) != 0 ||
         std::ranges::any_of(text, [](char c) { return is_control(c); });
}

}  // namespace gyre::http
