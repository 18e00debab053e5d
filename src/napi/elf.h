#pragma once

#include <string>
#include <vector>

#include "base/result.h"

namespace gyre::napi {

// What a shared object asks of the dynamic linker.
struct Imports {
  std::vector<std::string> libraries;
  std::vector<std::string> symbols;  // Those that it cannot do without.
};

// Reads the file and runs none of it. It fails for one that is cut short, which would crash
// dlopen(). The error has only a message.
Result<Imports> read_imports(const std::string& path);

}  // namespace gyre::napi
