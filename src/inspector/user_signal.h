#pragma once

namespace gyre::inspector {

// From now on SIGUSR1 opens the main thread's server, even while a script is in an endless loop.
void open_on_user_signal();

}  // namespace gyre::inspector
