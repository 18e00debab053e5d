#include "io/process/child.h"

#include <fcntl.h>
#include <pthread.h>
#include <sanitizer/asan_interface.h>
#include <sched.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "io/process/exec_plan.h"
#include "io/process/stdio.h"

namespace gyre::io {
namespace {

// Fills `pipes` and `far_ends`, and returns what the child gets in each slot.
std::expected<std::vector<int>, int> open_stdio(std::vector<int> stdio, Pipes& pipes,
                                                std::vector<Fd>& far_ends) {
  pipes.resize(stdio.size());
  for (size_t slot = 0; slot < stdio.size(); slot++) {
    int& source = stdio[slot];
    if (source == Command::kPipe) {
      // Sockets, as in Node: they carry descriptors, and go both ways.
      std::array<int, 2> ends{};
      if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) < 0) {
        const int status = -errno;
        pipes.clear();
        return std::unexpected(status);
      }
      pipes[slot] = Fd(ends[0]);
      source = far_ends.emplace_back(ends[1]).get();
    } else if (source > STDERR_FILENO && slot <= STDERR_FILENO &&
               descriptor_kind(source) == DescriptorKind::kSocket) {
      // Programs expect their standard streams to block. gyre's calls on a socket never do anyway.
      fcntl(source, F_SETFL, fcntl(source, F_GETFL) & ~O_NONBLOCK);
    }
  }
  return stdio;
}

}  // namespace

std::expected<Child, int> Child::start(const Command& command, Pipes& pipes) {
  std::vector<Fd> far_ends;
  ExecPlan plan(command, GYRE_TRY(open_stdio(command.stdio, pipes, far_ends)));

  // A handler of ours must not run in the child, on this process's memory.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  alignas(16) std::array<char, size_t{32} * 1024> stack;
  int pidfd = -1;
  const pid_t pid = clone([](void* given) -> int { static_cast<ExecPlan*>(given)->carry_out(); },
                          stack.data() + stack.size(),
                          CLONE_VM | CLONE_VFORK | CLONE_PIDFD | SIGCHLD, &plan, &pidfd);
  const int status = pid < 0 ? -errno : plan.status();
  ASAN_UNPOISON_MEMORY_REGION(stack.data(), stack.size());  // The child's frames never returned.
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (pid < 0) return std::unexpected(status);

  Child child(pid, Fd(pidfd));
  if (status == 0) return child;
  child.wait();
  return std::unexpected(status);
}

int Child::kill(int signal) const {
  return syscall(SYS_pidfd_send_signal, fd(), signal, nullptr, 0) == 0 ? 0 : -errno;
}

Ending Child::wait() const {
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) continue;
  return WIFSIGNALED(status) ? Ending{.signal = WTERMSIG(status)}
                             : Ending{.status = WEXITSTATUS(status)};
}

ChildWatch::ChildWatch(Poller& poller, Child child, std::move_only_function<void(Ending)> on_end)
    : Watcher(poller), child_(std::move(child)), on_end_(std::move(on_end)) {}

ChildWatch::~ChildWatch() {
  if (watched() == 0) return;
  watch(child_.fd(), 0);
  const auto reap = [](void* pid) -> void* {
    while (waitpid(static_cast<pid_t>(reinterpret_cast<intptr_t>(pid)), nullptr, 0) < 0 &&
           errno == EINTR)
      continue;
    return nullptr;
  };
  pthread_t thread{};
  if (pthread_create(&thread, nullptr, reap, reinterpret_cast<void*>(intptr_t{child_.pid()})) == 0)
    pthread_detach(thread);
}

int ChildWatch::start() {
  const int status = watch(child_.fd(), EPOLLIN);
  set_referenced(true);
  if (status < 0) {
    child_.kill(SIGKILL);
    child_.wait();
  }
  return status;
}

void ChildWatch::on_ready(uint32_t) {
  watch(child_.fd(), 0);
  hold_loop(false);
  std::exchange(on_end_, nullptr)(child_.wait());
}

}  // namespace gyre::io
