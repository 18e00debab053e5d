#include "text/search.h"

#include <cstring>
#include <functional>

namespace gyre::text {
namespace {

std::optional<size_t> last_match(Bytes haystack, Bytes needle) {
  // Below this, tables cost more than the comparisons that they save.
  constexpr size_t kWorthTables = 32;
  if (needle.size() >= kWorthTables) {
    const std::boyer_moore_searcher search(needle.rbegin(), needle.rend());
    const auto [begin, end] = search(haystack.rbegin(), haystack.rend());
    return begin == end ? std::nullopt : std::optional<size_t>(haystack.rend() - end);
  }
  size_t starts = haystack.size() - needle.size() + 1;
  while (const void* found = memrchr(haystack.data(), needle.front(), starts)) {
    starts = static_cast<const uint8_t*>(found) - haystack.data();
    if (std::memcmp(found, needle.data(), needle.size()) == 0) return starts;
  }
  return std::nullopt;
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
  }
  return std::nullopt;
}

std::optional<size_t> find_last(Bytes haystack, Bytes needle, size_t step) {
  while (needle.size() <= haystack.size()) {
    const std::optional<size_t> found = last_match(haystack, needle);
    if (!found || *found % step == 0) return found;
    haystack = haystack.first(*found + needle.size() - 1);
  }
  return std::nullopt;
}

}  // namespace gyre::text
