#pragma once

// `gyre --control COMMAND`.

#include "base/result.h"
#include "runtime/launch.h"
#include "serve/control/command.h"

namespace gyre::cli {

struct ControlRequest {
  std::string line;                       // As the server gets it.
  std::optional<serve::Command> command;  // Nothing for `list`, which no server is asked.
  std::string server;                     // A name or a pid, or empty for the only one.
  std::string output;                     // A profile's file, or empty for the usual name.
};

// An error's message ends with the list of commands.
Result<ControlRequest> control_request(const runtime::Launch& launch);
// Returns what to print.
Result<std::string> run_control(const ControlRequest& request);

}  // namespace gyre::cli
