#include "io/process/exec_plan.h"

#include <fcntl.h>
#include <paths.h>
#include <sys/syscall.h>

#include <cerrno>
#include <csignal>
#include <ranges>

#include "io/process/environment.h"
#include "io/process/self.h"

namespace gyre::io {
namespace {

constexpr int kCouldNotRun = 127;

std::vector<std::string> candidates_for(const std::string& file,
                                        const std::vector<Path>& environment) {
  if (file.contains('/')) return {file};
  constexpr std::string_view kPrefix = "PATH=";
  std::string_view search = "/usr/local/bin:/bin:/usr/bin";
  for (const Path& variable : environment) {
    if (variable.bytes.starts_with(kPrefix))
      search = std::string_view(variable.bytes).substr(kPrefix.size());
  }
  std::vector<std::string> candidates;
  for (const auto folder : std::views::split(search, ':'))
    candidates.push_back(folder.empty() ? file
                                        : std::string(folder.begin(), folder.end()) + "/" + file);
  if (candidates.empty()) candidates.push_back(file);
  return candidates;
}

void reset_signals() {
  for (int number = 1; number <= SIGSYS; number++) std::signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

}  // namespace

ExecPlan::ExecPlan(const Command& command, std::vector<int> sources)
    : command_(command), sources_(std::move(sources)), arguments_(c_strings(command.arguments)) {
  if (!command.environment) {
    for (std::string& entry : environment::entries())
      inherited_environment_.push_back({std::move(entry)});
  }
  const auto& variables = command.environment ? *command.environment : inherited_environment_;
  environment_ = c_strings(variables);
  candidates_ = candidates_for(command.file.bytes, variables);
  if (command.arguments.empty())
    arguments_.insert(arguments_.begin(), const_cast<char*>(command.file.c_str()));
  shell_arguments_ = arguments_;
  shell_arguments_.insert(shell_arguments_.begin(), const_cast<char*>(_PATH_BSHELL));
}

void ExecPlan::carry_out() {
  if (command_.detached) setsid();
  if (place_descriptors() && (!command_.directory || chdir(command_.directory->c_str()) == 0) &&
      change_identity()) {
    reset_signals();
    execute();
  }
  status_ = -errno;
  _exit(kCouldNotRun);
}

bool ExecPlan::place_descriptors() {
  const int count = static_cast<int>(sources_.size());
  // Slots are filled upwards, so a source below its own slot would be overwritten before its turn.
  for (int slot = 0; slot < count; slot++) {
    int& source = sources_[slot];
    if (source < 0 || source >= slot) continue;
    source = fcntl(source, F_DUPFD_CLOEXEC, count);
    if (source < 0) return false;
  }
  for (int slot = 0; slot < count; slot++) {
    int source = sources_[slot];
    if (source < 0 && slot > STDERR_FILENO) continue;
    if (source < 0) source = open(_PATH_DEVNULL, O_RDWR | O_CLOEXEC);
    if (source < 0 || (source == slot ? fcntl(slot, F_SETFD, 0) : dup2(source, slot)) < 0)
      return false;
  }
  return true;
}

// By system call: libc's functions would also change the parent's threads.
bool ExecPlan::change_identity() const {
  if (command_.user || command_.group) syscall(SYS_setgroups, 0, nullptr);  // Only root can.
  return (!command_.group || syscall(SYS_setgid, *command_.group) == 0) &&
         (!command_.user || syscall(SYS_setuid, *command_.user) == 0);
}

// As execvp() does, but on the child's PATH.
void ExecPlan::execute() {
  bool refused = false;
  for (std::string& path : candidates_) {
    execve(path.c_str(), arguments_.data(), environment_.data());
    if (errno == ENOEXEC) {
      shell_arguments_[1] = path.data();
      execve(_PATH_BSHELL, shell_arguments_.data(), environment_.data());
    }
    refused = refused || errno == EACCES;
    if (errno != EACCES && errno != ENOENT && errno != ENOTDIR) return;
  }
  if (refused) errno = EACCES;
}

}  // namespace gyre::io
