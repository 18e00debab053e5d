#include "modules/mappings.h"

#include <algorithm>
#include <utility>

namespace gyre::modules {
namespace {

// Removes one base64 VLQ from `text`, and adds it to `value`.
bool add_delta(std::string_view& text, int32_t& value) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  constexpr size_t kMore = 32;
  uint32_t bits = 0;
  for (int shift = 0; shift < 32 && !text.empty(); shift += 5) {
    const size_t digit = kDigits.find(text.front());
    if (digit == std::string_view::npos) return false;
    text.remove_prefix(1);
    bits |= static_cast<uint32_t>(digit % kMore) << shift;
    if (digit >= kMore) continue;
    // The lowest bit is the sign, and minus zero stands for the lowest number.
    const uint32_t delta = bits % 2 == 0 ? bits >> 1 : (0 - (bits >> 1)) | 1U << 31;
    value = static_cast<int32_t>(static_cast<uint32_t>(value) + delta);
    return true;
  }
  return false;
}

auto place(const Mappings::Entry& entry) { return std::pair(entry.line, entry.column); }

}  // namespace

void Mappings::add_section(std::string_view encoded, Entry start) {
  sorted_ = false;
  Entry running = start;
  while (!encoded.empty()) {
    if (encoded.front() == ',' || encoded.front() == ';') {
      if (encoded.front() == ';') {
        running.line += running.line < INT32_MAX ? 1 : 0;
        running.column = 0;
      }
      encoded.remove_prefix(1);
      continue;
    }
    if (!add_delta(encoded, running.column)) return;
    const bool has_source = add_delta(encoded, running.source) &&
                            add_delta(encoded, running.original_line) &&
                            add_delta(encoded, running.original_column);
    const bool has_name = has_source && add_delta(encoded, running.name);
    Entry& entry = entries_.emplace_back(running);
    if (!has_source) entry.source = -1;
    if (!has_name) entry.name = -1;
  }
}

std::optional<Mappings::Entry> Mappings::find(int32_t line, int32_t column) {
  if (!std::exchange(sorted_, true)) std::ranges::stable_sort(entries_, {}, place);
  const auto after = std::ranges::upper_bound(entries_, std::pair(line, column), {}, place);
  if (after == entries_.begin()) return std::nullopt;
  return *std::prev(after);
}

}  // namespace gyre::modules
