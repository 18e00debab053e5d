#pragma once

// Each port has a queue of connections for each loop: a channel whose ends the supervisor keeps
// open, so what is in it outlasts the loop.

#include "serve/board.h"

namespace gyre::serve {

// Leaves `connection` open. False if the queue is full.
bool enqueue(int entrance, Slot& slot, int connection);
// Nothing if the queue is empty, or if this process has no descriptor to spare.
Fd dequeue(int exit, Slot& slot);

// Never blocks. Nothing if none is waiting.
Fd accept_from(int listener);

// The slot that all connections from this one's IP address go to.
int sticky_slot(int connection, int loops);

}  // namespace gyre::serve
