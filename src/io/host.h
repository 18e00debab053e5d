#pragma once

// Facts about the machine and the user.

#include <cstdint>
#include <vector>

#include "base/result.h"

namespace gyre::io::host {

struct Kernel {
  std::string type, release, version, machine;
};

struct CpuTimes {
  uint64_t user, nice, sys, idle, irq;  // In milliseconds.
};

struct Cpu {
  std::string model;
  int speed_mhz;
  CpuTimes times;
};

struct InterfaceAddress {
  std::string name, address, netmask, family, mac;
  bool internal;
  std::string cidr;
  std::optional<uint32_t> scope_id;
};

struct User {
  uint64_t uid, gid;
  std::string name, home;
  std::optional<std::string> shell;
};

Result<Kernel> kernel();
Result<std::string> name();
Result<double> uptime_seconds();
std::vector<double> load_averages();
// Empty if the system does not say.
std::vector<Cpu> cpus();
Result<std::vector<InterfaceAddress>> interface_addresses();

Result<User> user();
Result<std::string> home_directory();
Result<int> priority(int pid);
Result<void> set_priority(int pid, int priority);

}  // namespace gyre::io::host
