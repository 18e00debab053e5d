#include "cli/run_script.h"

#include <paths.h>

#include <csignal>
#include <format>
#include <map>

#include "io/process/self.h"
#include "modules/paths.h"
#include "modules/scripts.h"

namespace gyre::cli {
namespace {

// The arguments reach the end of the command as variables, so the shell never parses their text,
// even if the command ends inside a comment or a quotation. As under npm, "$1" is not set.
std::string with_arguments(std::string command, size_t count) {
  if (count == 0) return command;
  std::string assignments;
  for (size_t i = 1; i <= count; i++) {
    assignments += std::format("gyre_argument_{0}=${{{0}}} ", i);
    command += std::format(" \"$gyre_argument_{}\"", i);
  }
  return assignments + "; set --; " + command;
}

std::vector<Path> environment_for(const std::string& name, const modules::Script& script,
                                  std::span<char* const> inherited) {
  std::map<std::string, std::string> variables;
  for (const std::string_view entry : inherited) {
    const size_t equals = entry.find('=');
    variables.emplace(entry.substr(0, equals), entry.substr(equals + 1));
  }
  std::string tools;
  for (const std::string& folder : script.tool_folders) tools += folder + ':';
  variables.try_emplace("PATH", _PATH_DEFPATH).first->second.insert(0, tools);
  variables["NODE_RUN_SCRIPT_NAME"] = name;
  variables["NODE_RUN_PACKAGE_JSON_PATH"] = script.package_file;

  std::vector<Path> entries;
  entries.reserve(variables.size());
  for (const auto& [key, value] : variables) entries.push_back({std::format("{}={}", key, value)});
  return entries;
}

}  // namespace

Result<void> run_script(const std::string& name, std::span<const std::string> arguments,
                        std::span<char* const> environment) {
  const std::string folder = GYRE_TRY(io::working_directory());
  const modules::Script script = GYRE_TRY(modules::find_script(name, folder));
  GYRE_TRY(io::change_directory({std::string(modules::parent_of(script.package_file))}));

  const Path shell{_PATH_BSHELL};
  std::vector<Path> words{shell, {"-c"}, {with_arguments(script.command, arguments.size())}, shell};
  for (const std::string& argument : arguments) words.push_back({argument});
  // gyre ignores these, and a pipeline that inherited that would not end with its reader.
  for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, SIG_DFL);
  return io::replace_process(shell, words, environment_for(name, script, environment));
}

}  // namespace gyre::cli
