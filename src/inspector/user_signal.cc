#include "inspector/user_signal.h"

#include <semaphore.h>

#include "engine/platform.h"
#include "inspector/debuggee.h"
#include "inspector/roster.h"
#include "io/process/signals.h"
#include "io/thread.h"

namespace gyre::inspector {
namespace {

// A signal handler cannot take the locks that interrupting a script needs, so it wakes a thread.
// That starts after this long, so that start-up does not pay for it. An earlier signal waits.
constexpr double kThreadDelaySeconds = 0.1;

sem_t signalled;

void open_server(Debuggee& debuggee) {
  const Result<void> opened = debuggee.open();
  if (!opened) std::fprintf(stderr, "%s\n", opened.error().message.c_str());
}

class StartThread final : public v8::Task {
  void Run() override {
    io::start_thread("gyre SIGUSR1", [] {
      for (;;) {
        if (sem_wait(&signalled) == 0) roster::main_target()->post(open_server);
      }
    }).detach();
  }
};

}  // namespace

void open_on_user_signal() {
  sem_init(&signalled, 0, 0);
  io::set_user_signal_action([] { sem_post(&signalled); });
  engine::run_in_background(std::make_unique<StartThread>(), kThreadDelaySeconds);
}

}  // namespace gyre::inspector
