#pragma once

#include "serve/control/command.h"
#include "serve/control/socket.h"
#include "serve/request_server.h"

namespace gyre::serve {

// Called once, with what to tell the user.
using CommandDone = std::function<void(const Result<std::string>&)>;
using PerformCommand = std::function<void(const Command&, const CommandDone&)>;

// Listens on a control socket, and reads the commands of its owner and of root.
Result<std::unique_ptr<RequestServer>> open_control_socket(io::Loop& loop, const ControlName& name,
                                                           PerformCommand perform);

}  // namespace gyre::serve
