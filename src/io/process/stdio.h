#pragma once

// Descriptors that other processes share. O_NONBLOCK is shared with them too, and breaks programs
// that do not expect it, so nothing here sets it on one.

#include "base/bytes.h"
#include "base/fd.h"

namespace gyre::io {

enum class DescriptorKind { kUnusable, kFile, kPipe, kSocket, kTerminal };

DescriptorKind descriptor_kind(int fd);

// Opens the pipe or terminal behind `fd` anew, so that O_NONBLOCK is this process's alone. Gives
// nothing if that cannot be done, or need not be.
Fd reopen_nonblocking(int fd, bool for_writing);

// Writes what can go without waiting for a reader, and returns the rest.
Bytes write_without_waiting(int fd, bool is_file, Bytes bytes);
// Waits for the reader if it must. Returns 0 or a negative errno.
int write_fully(int fd, Bytes bytes);

// Blocks until `fd` can be written to. False if it was given up on.
bool wait_for_room(int fd);
// For a process that has failed. From now on, this thread gives up on all readers once one has
// taken nothing for 2 s, or after 30 s in all.
void limit_waiting();

}  // namespace gyre::io
