#include "io/host.h"

#include <uv.h>

#include <array>
#include <bit>
#include <climits>
#include <cstdio>
#include <span>

#include "io/error.h"

namespace gyre::io::host {
namespace {

Result<void> outcome(int status, const char* call) {
  if (status < 0) return system_error(status, call);
  return {};
}

Result<std::string> text_from(int (*get)(char*, size_t*), const char* call) {
  std::array<char, PATH_MAX> text;
  size_t size = text.size();
  GYRE_TRY(outcome(get(text.data(), &size), call));
  return std::string(text.data(), size);
}

std::string address_text(const void* address) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  uv_ip_name(static_cast<const sockaddr*>(address), text.data(), text.size());
  return text.data();
}

std::string mac_text(const uv_interface_address_t& entry) {
  const auto bytes = std::bit_cast<std::array<uint8_t, 6>>(entry.phys_addr);
  std::array<char, sizeof "00:00:00:00:00:00"> text;
  std::snprintf(text.data(), text.size(), "%02x:%02x:%02x:%02x:%02x:%02x", bytes[0], bytes[1],
                bytes[2], bytes[3], bytes[4], bytes[5]);
  return text.data();
}

InterfaceAddress describe(const uv_interface_address_t& entry) {
  const bool is_v6 = entry.address.address4.sin_family == AF_INET6;
  int prefix = 0;
  if (is_v6) {
    for (const uint8_t byte : entry.netmask.netmask6.sin6_addr.s6_addr)
      prefix += std::popcount(byte);
  } else {
    prefix = std::popcount(entry.netmask.netmask4.sin_addr.s_addr);
  }
  const std::string address = address_text(&entry.address);
  return {.name = entry.name,
          .address = address,
          .netmask = address_text(&entry.netmask),
          .family = is_v6 ? "IPv6" : "IPv4",
          .mac = mac_text(entry),
          .internal = entry.is_internal != 0,
          .cidr = address + "/" + std::to_string(prefix),
          .scope_id = is_v6 ? std::optional(entry.address.address6.sin6_scope_id) : std::nullopt};
}

}  // namespace

Result<Kernel> kernel() {
  uv_utsname_t names;
  GYRE_TRY(outcome(uv_os_uname(&names), "uv_os_uname"));
  return Kernel{names.sysname, names.release, names.version, names.machine};
}

Result<std::string> name() { return text_from(uv_os_gethostname, "uv_os_gethostname"); }

Result<double> uptime_seconds() {
  double seconds = 0;
  GYRE_TRY(outcome(uv_uptime(&seconds), "uv_uptime"));
  return seconds;
}

std::vector<double> load_averages() {
  std::vector<double> averages(3);
  uv_loadavg(averages.data());
  return averages;
}

std::vector<Cpu> cpus() {
  uv_cpu_info_t* list = nullptr;
  int count = 0;
  if (uv_cpu_info(&list, &count) < 0) return {};
  std::vector<Cpu> result;
  for (const auto& [model, speed, times] : std::span(list, count)) {
    result.push_back({model, speed, {times.user, times.nice, times.sys, times.idle, times.irq}});
  }
  uv_free_cpu_info(list, count);
  return result;
}

Result<std::vector<InterfaceAddress>> interface_addresses() {
  uv_interface_address_t* list = nullptr;
  int count = 0;
  GYRE_TRY(outcome(uv_interface_addresses(&list, &count), "uv_interface_addresses"));
  std::vector<InterfaceAddress> result;
  for (const uv_interface_address_t& entry : std::span(list, count))
    result.push_back(describe(entry));
  uv_free_interface_addresses(list, count);
  return result;
}

Result<User> user() {
  uv_passwd_t entry;
  GYRE_TRY(outcome(uv_os_get_passwd(&entry), "uv_os_get_passwd"));
  User result{.uid = entry.uid, .gid = entry.gid, .name = entry.username, .home = entry.homedir};
  if (entry.shell) result.shell = entry.shell;
  uv_os_free_passwd(&entry);
  return result;
}

Result<std::string> home_directory() { return text_from(uv_os_homedir, "uv_os_homedir"); }

Result<int> priority(int pid) {
  int value = 0;
  GYRE_TRY(outcome(uv_os_getpriority(pid, &value), "uv_os_getpriority"));
  return value;
}

Result<void> set_priority(int pid, int priority) {
  return outcome(uv_os_setpriority(pid, priority), "uv_os_setpriority");
}

}  // namespace gyre::io::host
