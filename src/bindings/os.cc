// Facts about the machine and the user.

#include <uv.h>

#include "engine/binding.h"
#include "io/host.h"
#include "io/process/allowance.h"

namespace gyre::engine {

using io::host::Cpu, io::host::CpuTimes, io::host::InterfaceAddress, io::host::Kernel,
    io::host::User;

template <>
constexpr auto kFields<Kernel> =
    std::tuple{field("type", &Kernel::type), field("release", &Kernel::release),
               field("version", &Kernel::version), field("machine", &Kernel::machine)};
template <>
constexpr auto kFields<CpuTimes> = std::tuple{
    field("user", &CpuTimes::user), field("nice", &CpuTimes::nice), field("sys", &CpuTimes::sys),
    field("idle", &CpuTimes::idle), field("irq", &CpuTimes::irq)};
template <>
constexpr auto kFields<Cpu> = std::tuple{
    field("model", &Cpu::model), field("speed", &Cpu::speed_mhz), field("times", &Cpu::times)};
template <>
constexpr auto kFields<InterfaceAddress> =
    std::tuple{field("name", &InterfaceAddress::name),
               field("address", &InterfaceAddress::address),
               field("netmask", &InterfaceAddress::netmask),
               field("family: 'IPv4' | 'IPv6'", &InterfaceAddress::family),
               field("mac", &InterfaceAddress::mac),
               field("internal", &InterfaceAddress::internal),
               field("cidr", &InterfaceAddress::cidr),
               field("scopeid", &InterfaceAddress::scope_id)};
template <>
constexpr auto kFields<User> =
    std::tuple{field("uid", &User::uid), field("gid", &User::gid), field("username", &User::name),
               field("homedir", &User::home), field("shell", &User::shell)};

}  // namespace gyre::engine

namespace gyre::bindings {
namespace {

namespace host = io::host;

constexpr engine::Export kExports[] = {
    engine::type<host::Cpu>("Cpu"),
    engine::type<host::InterfaceAddress>("InterfaceAddress"),
    engine::function<host::kernel>("kernel()"),
    engine::function<host::name>("hostname()"),
    engine::function<host::uptime_seconds>("uptime()"),
    engine::function<host::load_averages>("loadAverages()"),
    engine::function<host::cpus>("cpus()"),
    engine::function<io::allowed_cpus>("availableParallelism()"),
    engine::function<uv_get_free_memory>("freeMemory()"),
    engine::function<uv_get_total_memory>("totalMemory()"),
    engine::function<host::interface_addresses>("interfaceAddresses()"),
    engine::function<host::user>("user()"),
    engine::function<host::home_directory>("homeDirectory()"),
    engine::function<host::priority>("priority(pid)"),
    engine::function<host::set_priority>("setPriority(pid, priority)"),
};
const engine::Binding kBinding("os", kExports);

}  // namespace
}  // namespace gyre::bindings
