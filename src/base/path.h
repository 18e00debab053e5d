#pragma once

#include <string>

namespace gyre {

// A file name as the kernel sees it: any bytes but NUL.
struct Path {
  std::string bytes;

  const char* c_str() const { return bytes.c_str(); }
};

}  // namespace gyre
