#pragma once

// How a connection goes from one process to another. Each port has a queue for each loop: a pair of
// Unix sockets that carries descriptors. The supervisor keeps both ends open, so what is queued
// outlasts the loop's process.

#include "serve/loop_table.h"
#include "serve/protocol.h"

namespace gyre::serve {

struct Passed {
  explicit operator bool() const { return static_cast<bool>(socket); }

  Fd socket;
  History history;
  Fd tls;  // If TLS is under way on the socket, a parcel with its state: see serve/channel.h.
};

// The writing end of each loop's queue for one port. One thread may add while others read.
class QueueWriters {
 public:
  // Takes those of `all` that it lacks.
  void extend(std::span<Fd> all);
  // -1 if it has not come yet, which enqueue() takes for a full queue.
  int of(int loop) const { return loop < count_ ? writers_[loop].get() : -1; }

 private:
  std::array<Fd, kMostLoops> writers_;
  std::atomic<int> count_ = 0;
};

// Leaves `connection` and `tls` open. False if the queue is full.
bool enqueue(int writer, LoopRecord& loop, int port, int connection, History history = {},
             int tls = -1);
// Nothing if the queue is empty, or if this process has no descriptor to spare.
Passed dequeue(int reader, LoopRecord& loop, int port);

// Never blocks. Nothing if none is waiting.
Fd accept_from(int listener);

// The loop that all connections from this one's IP address go to.
int sticky_loop(int connection, int loops);

}  // namespace gyre::serve
