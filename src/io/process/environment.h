#pragma once

// The process's environment variables. Any thread may use these.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gyre::io::environment {

std::optional<std::string> get(const std::string& name);
// With no value, removes the variable. A name that is empty or has a "=" is ignored.
void set(const std::string& name, const std::optional<std::string>& value);
// Each as "NAME=value".
std::vector<std::string> entries();
// Differs after every set().
uint64_t revision();

}  // namespace gyre::io::environment
