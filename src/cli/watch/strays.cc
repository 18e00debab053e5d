#include "cli/watch/strays.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <iterator>
#include <vector>

namespace gyre::cli {

Strays::Strays() { ::prctl(PR_SET_CHILD_SUBREAPER, 1); }

std::set<pid_t> Strays::list(pid_t program) {
  std::ifstream file("/proc/thread-self/children");
  const std::vector<pid_t> children(std::istream_iterator<pid_t>(file), {});
  std::set<pid_t> strays;
  for (const pid_t pid : children) {
    if (pid == program) continue;
    // One that ended after the list was read has handed its own children on.
    if (::waitpid(pid, nullptr, WNOHANG) > 0) return list(program);
    if (::getsid(pid) == ::getsid(0)) strays.insert(pid);
  }
  return strays;
}

bool Strays::end(bool force) {
  std::set<pid_t> strays = list();
  for (const pid_t pid : strays) {
    if (force || !asked_.contains(pid)) ::kill(pid, force ? SIGKILL : SIGTERM);
  }
  asked_ = std::move(strays);
  return !asked_.empty();
}

}  // namespace gyre::cli
