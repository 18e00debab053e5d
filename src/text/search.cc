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

}  // namespace

std::optional<size_t> find_first(Bytes haystack, Bytes needle, size_t step) {
  for (size_t from = 0; from + needle.size() <= haystack.size(); from++) {
    const void* found =
        memmem(&haystack[from], haystack.size() - from, needle.data(), needle.size());
    if (!found) break;
    from = static_cast<const uint8_t*>(found) - haystack.data();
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
