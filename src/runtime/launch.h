#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace gyre::runtime {

// What a realm is started with.
struct Launch {
  std::string program;                      // argv[0], as it was given.
  std::vector<std::string> exec_arguments;  // gyre's own flags, as they were written.
  std::vector<std::string> arguments;       // The script and its arguments.
  // Each flag that was given, by its long name, with its values in order. A switch has "true" or
  // "false".
  std::map<std::string, std::vector<std::string>, std::less<>> options;
};

}  // namespace gyre::runtime
