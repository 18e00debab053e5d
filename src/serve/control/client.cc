#include "serve/control/client.h"

#include <poll.h>

#include <array>
#include <cerrno>
#include <format>
#include <fstream>
#include <sstream>

#include "io/error.h"
#include "serve/control/command.h"

namespace gyre::serve {
namespace {

// Nothing unless the socket belongs to the user and the process that its name says.
Fd connect_to(const ControlName& server) {
  constexpr timeval kTimeout{.tv_sec = 2};
  const io::Address address = server.address();
  Fd socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  setsockopt(socket.get(), SOL_SOCKET, SO_SNDTIMEO, &kTimeout, sizeof kTimeout);
  if (connect(socket.get(), address.get(), address.size()) < 0) return {};
  const std::optional<ucred> peer = peer_of(socket.get());
  return peer && peer->uid == server.user && peer->pid == server.pid ? std::move(socket) : Fd();
}

// A stopped process accepts connections, but would never answer.
Result<void> check_running(pid_t pid) {
  std::ifstream status(std::format("/proc/{}/status", pid));
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("State:\tT"))
      return fail("", std::format("the server is stopped: `kill -CONT {}` lets it go on", pid));
  }
  return {};
}

}  // namespace

Result<std::vector<ControlClient>> ControlClient::find(std::string_view wanted) {
  constexpr const char* kSockets = "/proc/net/unix";
  const std::ifstream file(kSockets);
  if (!file) return io::system_error(errno, "open", kSockets);
  std::ostringstream sockets;
  sockets << file.rdbuf();

  std::vector<ControlClient> clients;
  for (const ControlName& server : find_control_names(sockets.view())) {
    const bool is_wanted =
        wanted.empty() || wanted == server.name || wanted == std::to_string(server.pid);
    if (!is_wanted || !may_control(geteuid(), server.user)) continue;
    if (Fd socket = connect_to(server)) clients.push_back({server, std::move(socket)});
  }
  return clients;
}

Result<std::string> ControlClient::ask(std::string_view command) const {
  const std::string line = std::string(command) + '\n';
  std::string answer;
  std::array<char, 65536> room;
  GYRE_TRY(check_running(server_.pid));
  // A failure here shows as the lack of an answer.
  ssize_t count = send(socket_.get(), line.data(), line.size(), MSG_NOSIGNAL);
  while (count > 0) {
    constexpr int kCheckEveryMs = 1000;
    pollfd readable{.fd = socket_.get(), .events = POLLIN};
    while (poll(&readable, 1, kCheckEveryMs) == 0) GYRE_TRY(check_running(server_.pid));
    count = recv(socket_.get(), room.data(), room.size(), 0);
    if (count > 0) answer.append(room.data(), count);
  }
  return decode_answer(answer);
}

}  // namespace gyre::serve
