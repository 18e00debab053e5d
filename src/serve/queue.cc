#include "serve/queue.h"

#include <functional>

#include "io/descriptors.h"
#include "serve/channel.h"

namespace gyre::serve {

void QueueWriters::extend(std::span<Fd> all) {
  for (int loop = count_; loop < kMostLoops && std::cmp_less(loop, all.size()); count_ = ++loop) {
    writers_[loop] = std::move(all[loop]);
  }
}

bool enqueue(int writer, LoopRecord& loop, int connection, History history) {
  loop.queued++;
  if (send_bytes(writer, bytes_of(history), {&connection, 1}, MSG_DONTWAIT)) return true;
  loop.queued--;
  return false;
}

Passed dequeue(int reader, LoopRecord& loop) {
  // At the limit on descriptors, recvmsg() would close the connection. So first see that one is
  // free.
  if (!io::duplicate(reader)) return {};
  History history;
  std::vector<Fd> connection;
  if (!receive_bytes(reader, bytes_of(history), connection, MSG_DONTWAIT)) return {};
  loop.queued--;
  return {connection.empty() ? Fd() : std::move(connection.front()), history};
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
