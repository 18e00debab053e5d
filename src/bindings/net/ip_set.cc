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
    // Named ranges of IP addresses, which threads may share. An IPv4 address and its IPv4-mapped
    // form are the same.
    engine::type<std::shared_ptr<io::BlockRules>>("BlockRules"),
    engine::function<create>("create()"),
    // Adds a range or, if `hostBits` is not 0, the subnet of `first`. False if that is no range.
    engine::function<add>("add(rules, text, first, last, hostBits)"),
    engine::function<&BlockRules::remove>("remove(rules, text)"),
    engine::function<&BlockRules::clear>("clear(rules)"),
    engine::function<&BlockRules::size>("size(rules)"),
    // The newest first.
    engine::function<&BlockRules::texts>("texts(rules)"),
    engine::function<contains>("contains(rules, ip)"),
};
const engine::Binding kBinding("ip-set", kExports);

}  // namespace
}  // namespace gyre::bindings
