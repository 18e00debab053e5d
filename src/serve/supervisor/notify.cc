#include "serve/supervisor/notify.h"

#include <cstdlib>
#include <cstring>
#include <format>

#include "base/fd.h"
#include "io/net/socket.h"
#include "serve/log.h"

namespace gyre::serve {

void notify_manager(std::string_view state) {
  const char* variable = std::getenv("NOTIFY_SOCKET");
  std::string name = variable ? variable : "";
  if (name.starts_with('@')) name.front() = '\0';
  const std::optional<io::Address> address = io::Address::from_path(name);
  if (!address) return;
  const Fd sender(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  if (sendto(sender.get(), state.data(), state.size(), 0, address->get(), address->size()) < 0) {
    log(std::format("cannot send {} to NOTIFY_SOCKET: {}", state, std::strerror(errno)));
  }
}

}  // namespace gyre::serve
