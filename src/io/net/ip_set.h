#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/guarded.h"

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
  void merge(IpRange range);

  // Apart from the ranges, so that lifting the ban on one address needs no new merge.
  std::multiset<IpNumber> singles_;
  std::multiset<IpRange> ranges_;
  std::map<IpNumber, IpNumber> first_by_last_;  // The ranges, made disjoint. Emptied by a removal.
};

// The rules of a net.BlockList, each under its text. Threads share it.
class BlockRules {
 public:
  void add(const std::string& text, const IpRange& range);
  void remove(const std::string& text);
  void clear();
  bool covers(const IpNumber& ip);
  size_t size();
  // The newest first.
  std::vector<std::string> texts();

 private:
  struct Rule {
    uint64_t serial;
    IpRange range;
  };
  struct Table {
    std::map<std::string, Rule> rules;
    IpSet covered;
    uint64_t last_serial;
  };

  Guarded<Table> table_;
};

}  // namespace gyre::io
