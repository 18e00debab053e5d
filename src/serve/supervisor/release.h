#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace gyre::serve {

// How to run the application again: gyre's own command line and environment, as they were given.
struct Program {
  std::vector<std::string> arguments;
  std::vector<std::string> environment;
  std::optional<size_t> script;  // Its place among the arguments.
};

// The working directory by the name through which it was entered, symbolic links included.
std::filesystem::path logical_directory();

// Where one generation's code is. A deployment moves a link such as `current`, and a reload follows
// it. A restart must not, or a crash would bring in code whose reload had failed.
class Release {
 public:
  Release(const Program& program, std::filesystem::path directory);

  // Both go by the links again if the release has been deleted.
  std::filesystem::path directory() const;
  std::vector<std::string> arguments() const;

 private:
  std::filesystem::path find_script() const;

  const Program& program_;
  std::filesystem::path logical_directory_;
  std::filesystem::path directory_;
  std::filesystem::path script_;
};

}  // namespace gyre::serve
