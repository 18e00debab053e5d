#pragma once

namespace gyre::cli {

// Undoes what a parent process may have left behind: closed standard streams, blocked or ignored
// signals, and a low limit on descriptors. As process 1, it returns in a child: see init.h.
void reset_inherited_state();

}  // namespace gyre::cli
