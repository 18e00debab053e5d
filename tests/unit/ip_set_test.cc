#include "io/net/ip_set.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace gyre::io {
namespace {

TEST(IpSet, AgreesWithASearchOfEveryRange) {
  std::mt19937 random(1);
  const auto any_ip = [&] { return IpNumber{0, static_cast<uint8_t>(random() % 64)}; };
  IpSet set;
  std::vector<IpRange> ranges;
  for (int step = 0; step < 5000; step++) {
    if (random() % 8 < ranges.size()) {
      const auto removed = ranges.begin() + static_cast<int>(random() % ranges.size());
      set.remove(*removed);
      ranges.erase(removed);
    } else {
      set.add(ranges.emplace_back(std::minmax({any_ip(), any_ip()})));
    }
    const IpNumber ip = any_ip();
    const auto holds = [&](const IpRange& range) {
      return range.first <= ip && ip <= range.second;
    };
    ASSERT_EQ(set.contains(ip), std::ranges::any_of(ranges, holds));
  }
}

}  // namespace
}  // namespace gyre::io
