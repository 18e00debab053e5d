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
    ranges_.insert(range);
    merged_.clear();
  }
}

void IpSet::remove(const IpRange& range) {
  if (range.first == range.second) {
    singles_.extract(range.first);
  } else {
    ranges_.extract(range);
    merged_.clear();
  }
}

bool IpSet::contains(const IpNumber& ip) {
  if (singles_.contains(ip)) return true;
  if (merged_.empty()) {
    for (const IpRange& range : ranges_) {
      if (merged_.empty() || merged_.back().second < range.first) merged_.push_back(range);
      merged_.back().second = std::max(merged_.back().second, range.second);
    }
  }
  const auto found = std::ranges::lower_bound(merged_, ip, {}, &IpRange::second);
  return found != merged_.end() && found->first <= ip;
}

}  // namespace gyre::io
