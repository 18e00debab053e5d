#include "serve/queue.h"

#include <functional>

#include "io/descriptors.h"
#include "serve/channel.h"

namespace gyre::serve {
namespace {

void count(LoopRecord& loop, int port, const History& history, int change) {
  loop.queued += change;
  if (history.was_admitted && port >= 0) loop.queued_admitted[port] += change;
}

}  // namespace

void QueueWriters::extend(std::span<Fd> all) {
  for (int loop = count_; loop < kMostLoops && std::cmp_less(loop, all.size()); count_ = ++loop) {
    writers_[loop] = std::move(all[loop]);
  }
}

bool enqueue(int writer, LoopRecord& loop, int port, int connection, History history, int tls) {
  const std::array both{connection, tls};
  const auto descriptors = std::span(both).first(tls < 0 ? 1 : 2);
  count(loop, port, history, 1);
  if (send_bytes(writer, bytes_of(history), descriptors, MSG_DONTWAIT)) return true;
  count(loop, port, history, -1);
  return false;
}

Passed dequeue(int reader, LoopRecord& loop, int port) {
  // At the limit on descriptors, recvmsg() would close the connection. So first see that there is
  // room for it and for its TLS.
  if (const Fd first = io::duplicate(reader); !first || !io::duplicate(reader)) return {};
  History history;
  std::vector<Fd> connection;
  if (!receive_bytes(reader, bytes_of(history), connection, MSG_DONTWAIT)) return {};
  count(loop, port, history, -1);
  connection.resize(2);
  return {std::move(connection[0]), history, std::move(connection[1])};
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
