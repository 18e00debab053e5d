#include "cli/init.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace gyre::cli {
namespace {

constexpr pid_t kInit = 1;
constexpr int kSignalledBase = 128;

// A terminal signals the whole group, so the child has had those already, and a second SIGINT would
// cut its drain short. Only a hangup goes to the session's leader alone.
bool child_has_had(const siginfo_t& signal) {
  return signal.si_code == SI_KERNEL && !(signal.si_signo == SIGHUP && ::getsid(0) == kInit);
}

void reap(pid_t child) {
  int status = 0;
  for (pid_t ended = 0; (ended = ::waitpid(-1, &status, WNOHANG)) > 0;) {
    if (ended != child) continue;
    std::_Exit(WIFSIGNALED(status) ? kSignalledBase + WTERMSIG(status) : WEXITSTATUS(status));
  }
}

[[noreturn]] void act_as_init(pid_t child, const sigset_t& blocked) {
  ::closefrom(0);  // A pipe or a socket that the child closes must not stay open here.
  for (;;) {
    siginfo_t signal{};
    if (::sigwaitinfo(&blocked, &signal) < 0) continue;
    if (signal.si_signo == SIGCHLD) {
      reap(child);
    } else if (!child_has_had(signal)) {
      ::kill(child, signal.si_signo);
    }
  }
}

void take_over_activated_sockets() {
  const char* owner = std::getenv("LISTEN_PID");
  if (owner && owner == std::to_string(kInit))
    ::setenv("LISTEN_PID", std::to_string(::getpid()).c_str(), 1);
}

}  // namespace

void leave_init_behind() {
  if (::getpid() != kInit) return;
  // The kernel keeps a signal that is blocked, even for the first process.
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, nullptr);
  std::signal(SIGCHLD, SIG_DFL);  // If it came ignored, the child's status would be lost.
  const pid_t child = ::fork();
  if (child < 0) {
    std::perror("gyre: cannot start a second process, which it needs as process 1");
    std::_Exit(EXIT_FAILURE);
  }
  if (child > 0) act_as_init(child, all);
  take_over_activated_sockets();
}

}  // namespace gyre::cli
