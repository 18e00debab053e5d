#pragma once

#include "base/fd.h"
#include "base/result.h"
#include "serve/control/socket.h"

namespace gyre::serve {

// A connection to a running server's control socket, good for one command.
class ControlClient {
 public:
  // Connects to each server that this user may control. If `wanted` is not empty, only to those
  // with that name or pid.
  static Result<std::vector<ControlClient>> find(std::string_view wanted);

  const ControlName& server() const { return server_; }
  // Waits for as long as the command takes, unless a signal has stopped the server.
  Result<std::string> ask(std::string_view command) const;

 private:
  ControlClient(ControlName server, Fd socket)
      : server_(std::move(server)), socket_(std::move(socket)) {}

  ControlName server_;
  Fd socket_;
};

}  // namespace gyre::serve
