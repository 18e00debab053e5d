#pragma once

#include <csignal>
#include <span>

#include "io/process/child.h"
#include "runtime/launch.h"

namespace gyre::cli {

struct WatchSettings {
  io::Command command;  // The same command line again, without watching.
  std::string label;    // The script and its arguments.
  // If there are any, these and the env files are watched in place of what is loaded.
  std::vector<std::string> paths;
  std::vector<std::string> env_files;
  int kill_signal = SIGTERM;
  bool preserve_output = false;
};

// Whether this process is to watch and restart another. The test runner does its own watching.
bool wants_restarts(const runtime::Launch& launch);

// `words` and `environment` are as gyre was given them.
Result<WatchSettings> watch_settings(const runtime::Launch& launch,
                                     std::span<const std::string> words,
                                     std::span<char* const> environment);

}  // namespace gyre::cli
