#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

namespace gyre::io {

// An IP address in network order. An IPv4 address is its IPv4-mapped form, so that a rule for one
// covers the other.
using IpNumber = std::array<uint8_t, 16>;
// The first and the last address.
using IpRange = std::pair<IpNumber, IpNumber>;

std::optional<IpNumber> to_ip_number(std::string_view text);
// The addresses that share all but the last `host_bits` with `member`.
IpRange subnet_of(IpNumber member, unsigned host_bits);

// Ranges of addresses, which may overlap or repeat. A search takes logarithmic time.
class IpSet {
 public:
  void add(const IpRange& range);
  // Undoes one add().
  void remove(const IpRange& range);
  bool contains(const IpNumber& ip);

 private:
  // Apart from the ranges, so that banning one more address needs no merge.
  std::multiset<IpNumber> singles_;
  std::multiset<IpRange> ranges_;
  std::vector<IpRange> merged_;  // Sorted and disjoint. Emptied by a change.
};

}  // namespace gyre::io
