#pragma once

#include "io/loop.h"
#include "io/uv_handle.h"

namespace gyre::io {

// Gives a signal the action that it has in gyre while nothing listens for it.
void restore_default_action(int number);
// What SIGUSR1 does while nothing listens for it. `action` runs in the signal handler.
void set_user_signal_action(void (*action)());
// From now on, the signals that end the process first send the writes that are held for a run, and
// put the terminal back as it was found.
void guard_ending_signals();
// From now on, the first such signal only calls `task` on a thread of its own. The task must end
// in end_if_signalled(). A second signal ends the process at once. Only the first call counts.
void before_ending_signals(void (*task)());
bool ending_signal_pending();
void end_if_signalled();

// Calls a task on the loop each time a signal arrives. It does not keep the loop alive. A signal
// has at most one of these at a time.
class SignalListener {
 public:
  SignalListener(Loop& loop, Task on_signal);
  ~SignalListener();

  // Returns 0 or a negative errno.
  int start(int number);

 private:
  Task on_signal_;
  UvHandle<uv_signal_t> handle_{this};
};

}  // namespace gyre::io
