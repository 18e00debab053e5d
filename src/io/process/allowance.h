#pragma once

// How much of the machine this process may use. Each limit is the tightest among its cgroup and
// that cgroup's ancestors, in version 1 or 2.

#include <cstdint>

namespace gyre::io {

// By the CPU affinity and the quota, rounded down, and at least 1.
int allowed_cpus();
// In bytes.
uint64_t allowed_memory();

}  // namespace gyre::io
