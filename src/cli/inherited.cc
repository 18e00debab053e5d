#include "cli/inherited.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>
#include <uv.h>

#include <csignal>

#include "base/check.h"
#include "cli/init.h"
#include "io/net/activation.h"
#include "io/process/signals.h"

namespace gyre::cli {
namespace {

// Otherwise the first socket would become standard output.
void open_standard_streams() {
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
    if (::fcntl(fd, F_GETFD) == -1) GYRE_CHECK(::open("/dev/null", O_RDWR) == fd);
  }
}

void reset_signals() {
  for (int number = 1; number <= SIGSYS; number++) {
    if (number == SIGHUP) continue;  // nohup ignores it on purpose.
    std::signal(number, SIG_DFL);
    io::restore_default_action(number);
  }
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
}

void raise_descriptor_limit() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur == limit.rlim_max) return;
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

void reset_inherited_state() {
  leave_init_behind();
  open_standard_streams();
  reset_signals();
  raise_descriptor_limit();
  io::note_activated_sockets();
  // Children get the descriptors that they are given, and not those that gyre was.
  uv_disable_stdio_inheritance();
  // But process.execve() keeps the standard streams.
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) ::fcntl(fd, F_SETFD, 0);
}

}  // namespace gyre::cli
