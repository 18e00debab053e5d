#include "serve/supervisor/release.h"

#include <cstdlib>

namespace gyre::serve {

namespace fs = std::filesystem;

fs::path logical_directory() {
  std::error_code ignored;
  const char* named = std::getenv("PWD");
  const bool is_true = named && named[0] == '/' && fs::equivalent(named, ".", ignored);
  return is_true ? named : fs::current_path(ignored);
}

Release::Release(const Program& program, fs::path directory)
    : program_(program), logical_directory_(std::move(directory)) {
  std::error_code ignored;
  directory_ = fs::canonical(logical_directory_, ignored);
  script_ = find_script();
}

fs::path Release::find_script() const {
  if (!program_.script) return {};
  std::error_code ignored;
  // Weakly, since the name may lack its extension.
  return fs::weakly_canonical(directory() / program_.arguments[*program_.script], ignored);
}

fs::path Release::directory() const {
  std::error_code ignored;
  return fs::is_directory(directory_, ignored) ? directory_ : logical_directory_;
}

std::vector<std::string> Release::arguments() const {
  std::vector<std::string> arguments = program_.arguments;
  std::error_code ignored;
  if (program_.script && find_script() != script_ && fs::exists(script_.parent_path(), ignored)) {
    arguments[*program_.script] = script_;
  }
  return arguments;
}

}  // namespace gyre::serve
