#include "io/net/ip_set.h"

#include "engine/binding.h"

namespace gyre::bindings {
namespace {

using io::BlockRules;

std::shared_ptr<BlockRules> create() { return std::make_shared<BlockRules>(); }

// Adds a range or, if `host_bits` is not 0, the subnet of `first`. False if that is no range.
bool add(BlockRules& rules, const std::string& text, std::string_view first, std::string_view last,
         uint8_t host_bits) {
  const auto low = io::to_ip_number(first);
  const auto high = io::to_ip_number(last);
  if (!low || !high || *high < *low) return false;
  rules.add(text, host_bits == 0 ? io::IpRange(*low, *high) : io::subnet_of(*low, host_bits));
  return true;
}

bool contains(BlockRules& rules, std::string_view text) {
  const auto ip = io::to_ip_number(text);
  return ip && rules.covers(*ip);
}

constexpr engine::Export kExports[] = {
    engine::function<create>("create"),
    engine::function<add>("add"),
    engine::function<&BlockRules::remove>("remove"),
    engine::function<&BlockRules::clear>("clear"),
    engine::function<&BlockRules::size>("size"),
    engine::function<&BlockRules::texts>("texts"),
    engine::function<contains>("contains"),
};
const engine::Binding kBinding("ip-set", kExports);

}  // namespace
}  // namespace gyre::bindings
