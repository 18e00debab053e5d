#include "serve/queue.h"

#include <functional>

#include "io/descriptors.h"
#include "serve/channel.h"

namespace gyre::serve {

bool enqueue(int writer, LoopRecord& loop, int connection) {
  loop.queued++;
  if (send_bytes(writer, as_bytes("c"), {&connection, 1}, MSG_DONTWAIT)) return true;
  loop.queued--;
  return false;
}

Fd dequeue(int reader, LoopRecord& loop) {
  // At the limit on descriptors, recvmsg() would close the connection. So first see that one is
  // free.
  if (!io::duplicate(reader)) return {};
  char mark = 0;
  std::vector<Fd> connection;
  if (!receive_bytes(reader, bytes_of(mark), connection, MSG_DONTWAIT)) return {};
  loop.queued--;
  return connection.empty() ? Fd() : std::move(connection.front());
}

Fd accept_from(int listener) {
  return Fd(accept4(listener, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
}

int sticky_loop(int connection, int loops) {
  io::Address peer;
  if (peer.fill([&](auto... room) { return getpeername(connection, room...); }) < 0) return 0;
  return peer.ip_version() == 0 ? 0
                                : static_cast<int>(std::hash<std::string>()(peer.text()) % loops);
}

}  // namespace gyre::serve
