#pragma once

namespace gyre::cli {

// Undoes what a parent process may have left behind: closed standard streams, blocked or ignored
// signals, and a low limit on descriptors.
void reset_inherited_state();

}  // namespace gyre::cli
