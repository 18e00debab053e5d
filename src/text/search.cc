#include "text/search.h"

#include <cstring>
#include <ranges>
#include <vector>

namespace gyre::text {
namespace {

// Below this length, comparing at every candidate costs less than a table, even at worst.
constexpr size_t kLongNeedle = 32;

// Knuth, Morris and Pratt's search, which takes linear time however many matches are not `wanted`.
std::optional<size_t> first_wanted_match(auto haystack, auto needle, auto wanted) {
  // For each prefix of the needle, the longest shorter prefix that it ends with.
  std::vector<size_t> border(needle.size() + 1);
  const auto advance = [&](size_t matched, uint8_t next) {
    while (matched > 0 && needle[matched] != next) matched = border[matched];
    return needle[matched] == next ? matched + 1 : 0;
  };
  for (size_t i = 1; i < needle.size(); i++) border[i + 1] = advance(border[i], needle[i]);
  for (size_t end = 0, matched = 0; end < haystack.size();) {
    matched = advance(matched, haystack[end++]);
    if (matched < needle.size()) continue;
    if (wanted(end - matched)) return end - matched;
    matched = border[matched];
  }
  return std::nullopt;
}

std::optional<size_t> last_match_in_linear_time(Bytes haystack, Bytes needle, size_t step) {
  const auto from_start = [&](size_t from_end) {
    return haystack.size() - from_end - needle.size();
  };
  return first_wanted_match(std::views::reverse(haystack), std::views::reverse(needle),
                            [&](size_t from_end) { return from_start(from_end) % step == 0; })
      .transform(from_start);
}

// memchr() has SIMD and memmem() has a linear bound, so use one until false starts call for the
// other.
const uint8_t* first_match(Bytes haystack, Bytes needle) {
  const uint8_t* at = haystack.data();
  const uint8_t* const end = at + haystack.size();
  const uint8_t* const last_start = end - needle.size();
  for (size_t wasted = 0;
       at <= last_start && wasted <= 256 + static_cast<size_t>(at - haystack.data()); at++) {
    at = static_cast<const uint8_t*>(std::memchr(at, needle.front(), last_start - at + 1));
    if (!at || std::memcmp(at, needle.data(), needle.size()) == 0) return at;
    wasted += needle.size() + 32;
  }
  return static_cast<const uint8_t*>(memmem(at, end - at, needle.data(), needle.size()));
}

}  // namespace

std::optional<size_t> find_first(Bytes haystack, Bytes needle, size_t step) {
  for (size_t from = 0; from + needle.size() <= haystack.size(); from++) {
    const uint8_t* found = first_match(haystack.subspan(from), needle);
    if (!found) break;
    from = found - haystack.data();
    if (from % step == 0) return from;
    if (needle.size() >= kLongNeedle)
      return first_wanted_match(haystack, needle, [&](size_t at) { return at % step == 0; });
  }
  return std::nullopt;
}

std::optional<size_t> find_last(Bytes haystack, Bytes needle, size_t step) {
  if (needle.size() > haystack.size()) return std::nullopt;
  size_t starts = haystack.size() - needle.size() + 1;
  size_t compared = 0;
  while (const void* found = memrchr(haystack.data(), needle.front(), starts)) {
    starts = static_cast<const uint8_t*>(found) - haystack.data();
    if (starts % step == 0 && std::memcmp(found, needle.data(), needle.size()) == 0) return starts;
    compared += needle.size();
    if (compared > kLongNeedle * (haystack.size() - starts))
      return last_match_in_linear_time(haystack.first(starts + needle.size()), needle, step);
  }
  return std::nullopt;
}

}  // namespace gyre::text
