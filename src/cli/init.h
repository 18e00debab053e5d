#pragma once

namespace gyre::cli {

// The first process of a container inherits every orphan, and the kernel drops the signals that it
// has no handler for. If gyre is that process, this returns in a child. The parent stays to reap
// orphans and pass signals on, and exits with the child's status.
//
// A process of its own cannot take a status that child_process or an addon is waiting for.
// Call this before any thread starts, and then unblock the signals.
void leave_init_behind();

}  // namespace gyre::cli
