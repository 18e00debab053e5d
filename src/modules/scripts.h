#pragma once

// The "scripts" of a package.json.

#include <string>
#include <vector>

#include "base/result.h"

namespace gyre::modules {

struct Script {
  std::string command;
  std::string package_file;
  std::vector<std::string> tool_folders;  // Each node_modules/.bin, nearest first.
};

// Looks in the nearest package.json in or above `folder`. An error's message is for the user.
Result<Script> find_script(std::string_view name, std::string_view folder);

}  // namespace gyre::modules
