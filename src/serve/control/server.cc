#include "serve/control/server.h"

#include "io/error.h"

namespace gyre::serve {
namespace {

RequestServer::Reader command_reader(PerformCommand perform) {
  return [perform = std::move(perform), line = std::string()](
             Bytes bytes, const RequestServer::Answer& answer) mutable {
    line += as_text(bytes).substr(0, kLongestCommand + 1);
    const size_t end = line.find('\n');
    if (end == std::string::npos && line.size() <= kLongestCommand) return false;
    const CommandDone done = [answer](const Result<std::string>& result) {
      answer(encode_answer(result));
    };
    if (const Result<Command> command = parse_command(std::string_view(line).substr(0, end))) {
      perform(*command, done);
    } else {
      done(Failure(command.error()));
    }
    return true;
  };
}

}  // namespace

Result<std::unique_ptr<RequestServer>> open_control_socket(io::Loop& loop, const ControlName& name,
                                                           PerformCommand perform) {
  auto server = RequestServer::open(
      loop, name.address(), [owner = name.user, perform = std::move(perform)](int connection) {
        const std::optional<ucred> peer = peer_of(connection);
        return peer && may_control(peer->uid, owner) ? command_reader(perform) : nullptr;
      });
  if (!server) return io::system_error(server.error(), "listen", "the control socket");
  return *std::move(server);
}

}  // namespace gyre::serve
