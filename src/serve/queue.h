#pragma once

// How a connection goes from one process to another. Each port has a queue for each loop: a pair of
// Unix sockets that carries descriptors. The supervisor keeps both ends open, so what is queued
// outlasts the loop's process.

#include "serve/loop_table.h"

namespace gyre::serve {

// Leaves `connection` open. False if the queue is full.
bool enqueue(int writer, LoopRecord& loop, int connection);
// Nothing if the queue is empty, or if this process has no descriptor to spare.
Fd dequeue(int reader, LoopRecord& loop);

// Never blocks. Nothing if none is waiting.
Fd accept_from(int listener);

// The loop that all connections from this one's IP address go to.
int sticky_loop(int connection, int loops);

}  // namespace gyre::serve
