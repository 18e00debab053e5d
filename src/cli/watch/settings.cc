#include "cli/watch/settings.h"

#include <fcntl.h>

#include <cstring>
#include <ranges>

#include "io/process/node_link.h"
#include "io/process/self.h"
#include "modules/load_report.h"
#include "modules/paths.h"

namespace gyre::cli {
namespace {

std::span<const std::string> values(const runtime::Launch& launch, std::string_view flag) {
  const auto found = launch.options.find(flag);
  return found == launch.options.end() ? std::span<const std::string>() : found->second;
}

std::string last_value(const runtime::Launch& launch, std::string_view flag,
                       const std::string& by_default) {
  return values(launch, flag).empty() ? by_default : values(launch, flag).back();
}

Result<int> signal_named(const std::string& name) {
  for (int number = 1; number <= SIGSYS; number++) {
    if (name == std::string("SIG") + ::sigabbrev_np(number)) return number;
  }
  return fail("", "TypeError [ERR_UNKNOWN_SIGNAL]: Unknown signal: " + name);
}

// A parent's IPC channel goes to each run in turn.
std::vector<int> descriptors_to_share() {
  std::vector<int> shared{STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
  const char* named = std::getenv("NODE_CHANNEL_FD");
  const int channel = named ? static_cast<int>(std::strtol(named, nullptr, 10)) : 0;
  if (channel > STDERR_FILENO && ::fcntl(channel, F_GETFD) != -1) {
    shared.resize(channel, io::Command::kIgnore);
    shared.push_back(channel);
  }
  return shared;
}

Result<io::Command> command_for(const runtime::Launch& launch, std::span<const std::string> words,
                                std::span<char* const> environment) {
  io::Command command{.file = {GYRE_TRY(io::own_path(launch.program))},
                      .arguments = {{launch.program}},
                      .stdio = descriptors_to_share()};
  for (const std::string& word : words) command.arguments.push_back({word});
  // As the last flag, it overrides the rest and those in variables.
  auto after_flags = command.arguments.end() - std::ssize(launch.arguments);
  if (after_flags[-1].bytes == "--") --after_flags;
  command.arguments.insert(after_flags, {"--no-watch"});

  std::vector<Path>& variables = command.environment.emplace();
  for (const std::string_view entry : environment) {
    if (entry.substr(0, entry.find('=')) != modules::kWatcherVariable) {
      variables.push_back({std::string(entry)});
    }
  }
  return command;
}

}  // namespace

bool wants_restarts(const runtime::Launch& launch) {
  const char* implied = launch.options.contains("--watch-path") ? "true" : "false";
  return last_value(launch, "--watch", implied) == "true" && !launch.options.contains("--test");
}

Result<WatchSettings> watch_settings(const runtime::Launch& launch,
                                     std::span<const std::string> words,
                                     std::span<char* const> environment) {
  if (launch.arguments.empty() || launch.arguments.front() == "-") {
    return fail("", "--watch requires specifying a file");
  }
  WatchSettings settings{
      .command = GYRE_TRY(command_for(launch, words, environment)),
      .label = launch.arguments | std::views::join_with(' ') | std::ranges::to<std::string>(),
      .kill_signal = GYRE_TRY(signal_named(last_value(launch, "--watch-kill-signal", "SIGTERM"))),
      .preserve_output = last_value(launch, "--watch-preserve-output", "") == "true"};

  const std::string folder = GYRE_TRY(io::working_directory());
  for (const std::string& given : values(launch, "--watch-path")) {
    const std::string& path = settings.paths.emplace_back(modules::join_path(folder, given));
    if (modules::Stamp::of(path) == modules::Stamp()) return fail("", given + ": not found");
  }
  for (const char* flag : {"--env-file", "--env-file-if-exists"}) {
    for (const std::string& given : values(launch, flag)) {
      settings.env_files.push_back(modules::join_path(folder, given));
    }
  }
  return settings;
}

}  // namespace gyre::cli
