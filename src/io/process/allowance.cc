#include "io/process/allowance.h"

#include <fcntl.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ranges>
#include <string>
#include <vector>

#include "base/fd.h"

namespace gyre::io {
namespace {

// Empty if it cannot be read.
std::string read_small_file(const std::string& path) {
  const Fd file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 8192> text;
  const ssize_t size = file ? read(file.get(), text.data(), text.size()) : 0;
  return {text.data(), static_cast<size_t>(std::max<ssize_t>(size, 0))};
}

// 0 for "max", -1 and no text, which all mean that there is no limit.
uint64_t limit_in(const std::string& text) {
  return std::max(std::strtoll(text.c_str(), nullptr, 10), 0LL);
}

struct Groups {
  bool is_v1 = false;
  std::vector<std::string> folders;  // The process's own, and each above it.
};

// A container may have its own group mounted as the root, and then the longer paths do not exist.
Groups groups_for(const std::string& controller) {
  Groups groups;
  std::string path;
  const std::string lines = read_small_file("/proc/self/cgroup");
  for (const auto each : std::views::split(lines, '\n')) {
    // "4:cpu,cpuacct:/path" in version 1, and "0::/path" in version 2.
    const std::string line(each.begin(), each.end());
    const size_t names = line.find(':') + 1;
    const size_t end = line.find(':', names);
    if (groups.is_v1 || end == std::string::npos) continue;
    groups.is_v1 = ("," + line.substr(names, end - names) + ",").contains("," + controller + ",");
    if (groups.is_v1 || end == names) path = line.substr(end + 1);
  }
  const std::string root = "/sys/fs/cgroup" + (groups.is_v1 ? "/" + controller : "");
  for (; path.size() > 1 && path.contains('/'); path.resize(path.rfind('/'))) {
    groups.folders.push_back(root + path);
  }
  groups.folders.push_back(root);
  return groups;
}

}  // namespace

int allowed_cpus() {
  cpu_set_t affinity;
  uint64_t cpus = sched_getaffinity(0, sizeof affinity, &affinity) == 0
                      ? CPU_COUNT(&affinity)
                      : sysconf(_SC_NPROCESSORS_ONLN);
  const auto [is_v1, folders] = groups_for("cpu");
  for (const std::string& folder : folders) {
    // Version 2 has "QUOTA PERIOD" in one file.
    const std::string first = read_small_file(folder + (is_v1 ? "/cpu.cfs_quota_us" : "/cpu.max"));
    const uint64_t quota = limit_in(first);
    const uint64_t period = limit_in(is_v1 ? read_small_file(folder + "/cpu.cfs_period_us")
                                           : first.substr(first.find(' ') + 1));
    if (quota > 0 && period > 0) cpus = std::min(cpus, quota / period);
  }
  return std::max(static_cast<int>(cpus), 1);
}

uint64_t allowed_memory() {
  uint64_t memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  const auto [is_v1, folders] = groups_for("memory");
  const auto files = is_v1 ? std::array{"/memory.limit_in_bytes", "/memory.soft_limit_in_bytes"}
                           : std::array{"/memory.max", "/memory.high"};
  for (const std::string& folder : folders) {
    for (const char* file : files) {
      if (const uint64_t limit = limit_in(read_small_file(folder + file))) {
        memory = std::min(memory, limit);
      }
    }
  }
  return memory;
}

}  // namespace gyre::io
