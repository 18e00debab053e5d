#include "io/net/ip_set.h"

#include "engine/binding.h"

namespace gyre::bindings {
namespace {

std::shared_ptr<io::IpSet> create() { return std::make_shared<io::IpSet>(); }

template <auto kChange>
bool change(io::IpSet& set, std::string_view first, std::string_view last, uint8_t host_bits) {
  const auto low = io::to_ip_number(first);
  const auto high = io::to_ip_number(last);
  if (!low || !high || *high < *low) return false;
  (set.*kChange)(host_bits == 0 ? io::IpRange(*low, *high) : io::subnet_of(*low, host_bits));
  return true;
}

bool contains(io::IpSet& set, std::string_view text) {
  const auto ip = io::to_ip_number(text);
  return ip && set.contains(*ip);
}

constexpr engine::Export kExports[] = {
    engine::function<create>("create"),
    engine::function<change<&io::IpSet::add>>("add"),
    engine::function<change<&io::IpSet::remove>>("remove"),
    engine::function<contains>("contains"),
};
const engine::Binding kBinding("ip-set", kExports);

}  // namespace
}  // namespace gyre::bindings
