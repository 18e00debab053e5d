#include "io/net/ip_set.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <ranges>

#include "io/net/address.h"

namespace gyre::io {

std::optional<IpNumber> to_ip_number(std::string_view text) {
  const std::optional<Address> address = Address::from_ip(text);
  if (!address) return std::nullopt;
  if (address->ip_version() == 6) return std::bit_cast<IpNumber>(address->v6().sin6_addr);
  IpNumber mapped{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};
  std::memcpy(&mapped[12], &address->v4().sin_addr, sizeof(in_addr));
  return mapped;
}

IpRange subnet_of(IpNumber member, unsigned host_bits) {
  IpRange range{member, member};
  for (auto [first, last] : std::views::zip(range.first, range.second) | std::views::reverse) {
    const unsigned bits = std::min(host_bits, 8U);
    const unsigned mask = (1U << bits) - 1;
    first &= ~mask;
    last |= mask;
    host_bits -= bits;
  }
  return range;
}

void IpSet::add(const IpRange& range) {
  if (range.first == range.second) {
    singles_.insert(range.first);
  } else {
    if (!first_by_last_.empty()) merge(range);
    ranges_.insert(range);
  }
}

void IpSet::remove(const IpRange& range) {
  if (range.first == range.second) {
    singles_.extract(range.first);
  } else {
    ranges_.extract(range);
    first_by_last_.clear();
  }
}

bool IpSet::contains(const IpNumber& ip) {
  if (singles_.contains(ip)) return true;
  if (first_by_last_.empty()) {
    for (const IpRange& range : ranges_) merge(range);
  }
  const auto found = first_by_last_.lower_bound(ip);
  return found != first_by_last_.end() && found->second <= ip;
}

void IpSet::merge(IpRange range) {
  auto& [first, last] = range;
  auto other = first_by_last_.lower_bound(first);
  for (; other != first_by_last_.end() && other->second <= last;
       other = first_by_last_.erase(other))
    range = {std::min(first, other->second), std::max(last, other->first)};
  first_by_last_.emplace_hint(other, last, first);
}

void BlockRules::add(const std::string& text, const IpRange& range) {
  const auto table = table_.lock();
  if (table->rules.try_emplace(text, ++table->last_serial, range).second) table->covered.add(range);
}

void BlockRules::remove(const std::string& text) {
  const auto table = table_.lock();
  if (const auto rule = table->rules.extract(text)) table->covered.remove(rule.mapped().range);
}

void BlockRules::clear() { table_.take(); }

bool BlockRules::covers(const IpNumber& ip) { return table_.lock()->covered.contains(ip); }

size_t BlockRules::size() { return table_.lock()->rules.size(); }

std::vector<std::string> BlockRules::texts() {
  const auto table = table_.lock();
  std::map<uint64_t, std::string, std::greater<>> by_age;
  for (const auto& [text, rule] : table->rules) by_age.emplace(rule.serial, text);
  return by_age | std::views::values | std::ranges::to<std::vector>();
}

}  // namespace gyre::io
