#include "serve/queue.h"

#include <fcntl.h>

#include <functional>

#include "serve/channel.h"

namespace gyre::serve {

bool enqueue(int entrance, Slot& slot, int connection) {
  slot.queued++;
  if (send_bytes(entrance, as_bytes("c"), {&connection, 1}, MSG_DONTWAIT)) return true;
  slot.queued--;
  return false;
}

Fd dequeue(int exit, Slot& slot) {
  // The kernel would close a connection that it could not give a number.
  if (!Fd(fcntl(exit, F_DUPFD_CLOEXEC, STDERR_FILENO + 1))) return {};
  char mark = 0;
  std::vector<Fd> connection;
  if (!receive_bytes(exit, bytes_of(mark), connection, MSG_DONTWAIT)) return {};
  slot.queued--;
  return connection.empty() ? Fd() : std::move(connection.front());
}

Fd accept_from(int listener) {
  return Fd(accept4(listener, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
}

int sticky_slot(int connection, int loops) {
  io::Address peer;
  if (peer.fill([&](auto... room) { return getpeername(connection, room...); }) < 0) return 0;
  return peer.ip_version() == 0 ? 0
                                : static_cast<int>(std::hash<std::string>()(peer.text()) % loops);
}

}  // namespace gyre::serve
