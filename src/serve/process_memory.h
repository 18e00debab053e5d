#pragma once

#include <unistd.h>

#include <fstream>
#include <string>

namespace gyre::serve {

// In bytes, and 0 for a process that has ended.
struct ProcessMemory {
  double resident = 0;
  double own = 0;  // Without the pages of files, such as the code that all loops share.
};

// From the kernel, so that it is right while the loop is blocked.
inline ProcessMemory read_memory(int pid) {
  double size = 0;
  double resident = 0;
  double shared = 0;
  std::ifstream("/proc/" + std::to_string(pid) + "/statm") >> size >> resident >> shared;
  return {resident * getpagesize(), (resident - shared) * getpagesize()};
}

}  // namespace gyre::serve
