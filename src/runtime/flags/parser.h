#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "runtime/flags/options.h"
#include "runtime/launch.h"

namespace gyre::runtime {

// Gathers flags from several sources into a Launch. Where they disagree, the last one read counts.
// An error's message is one line for the user.
class FlagParser {
 public:
  // Flags up to the first word that is not one, then the script and its arguments.
  Result<void> read_command_line(std::span<const std::string> words);
  // The value of NODE_OPTIONS or GYRE_OPTIONS.
  Result<void> read_variable(std::string_view name, std::string_view value);
  // A worker's execArgv, which cannot change what the whole process shares.
  Result<void> read_worker_flags(std::span<const std::string> words);
  // Keeps only the flags that apply to the whole process.
  void forget_thread_flags();
  // Refuses bad values, and flags that exclude each other.
  Result<void> check() const;
  // Whether a flag was given, and not negated afterwards.
  bool enabled(std::string_view name) const;

  Launch launch;
  std::vector<std::string> v8_flags;
  // What children should see of each variable that holds a flag which they must not inherit.
  std::map<std::string, std::string> inheritable_variables;

 private:
  enum class Source { kCommandLine, kVariable, kWorker };
  using Words = std::span<const std::string>;

  // Each removes what it reads from the front of `words`. The first returns those of them that a
  // child process may inherit, and the second the flag, unless it is V8's.
  Result<std::vector<std::string>> read_flags(Words& words, Source source,
                                              std::string_view variable = {});
  Result<const Option*> read_flag(Words& words, Source source, std::string_view variable);
};

}  // namespace gyre::runtime
