#pragma once

#include <optional>
#include <string>

#include "base/result.h"

namespace gyre::io {

// A failed system call: "ENOENT: no such file or directory, open '/a'". `number` is an errno or a
// libuv status; either sign will do.
Failure system_error(int number, std::string syscall, std::optional<std::string> path = {},
                     std::optional<std::string> destination = {});

}  // namespace gyre::io
