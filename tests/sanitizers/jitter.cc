// Linked into gyre-jitter. A busy machine takes the core from a thread just as it wakes another, or
// is woken. This does so often, to bring out code and tests that count on who comes first.

#include <poll.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/uio.h>

#include <cerrno>
#include <chrono>
#include <random>
#include <thread>

namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::microseconds;

// Most pauses are short. A thread is never paused for more than half of its time.
void maybe_pause() {
  thread_local std::minstd_rand random(Clock::now().time_since_epoch().count());
  thread_local Clock::time_point rested;
  if (random() % 3 != 0 || Clock::now() < rested) return;
  const microseconds pause(random() % (random() % 8 == 0 ? 100'000 : 12'000));
  std::this_thread::sleep_for(pause);
  rested = Clock::now() + pause;
}

template <typename Result>
Result paused_after(Result result) {
  const int error = errno;
  maybe_pause();
  errno = error;
  return result;
}

}  // namespace

// cmake/jitter.cmake has the linker send gyre's calls of NAME here.
#define GYRE_PAUSE_AFTER(Result, name, parameters, arguments) \
  extern "C" Result __real_##name parameters;                 \
  extern "C" Result __wrap_##name parameters { return paused_after(__real_##name arguments); }

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
GYRE_PAUSE_AFTER(ssize_t, write, (int fd, const void* bytes, size_t size), (fd, bytes, size))
GYRE_PAUSE_AFTER(ssize_t, writev, (int fd, const iovec* parts, int count), (fd, parts, count))
GYRE_PAUSE_AFTER(ssize_t, send, (int fd, const void* bytes, size_t size, int flags),
                 (fd, bytes, size, flags))
GYRE_PAUSE_AFTER(ssize_t, sendmsg, (int fd, const msghdr* message, int flags), (fd, message, flags))
GYRE_PAUSE_AFTER(int, epoll_wait, (int fd, epoll_event* events, int room, int timeout),
                 (fd, events, room, timeout))
GYRE_PAUSE_AFTER(int, poll, (pollfd * files, nfds_t count, int timeout), (files, count, timeout))
GYRE_PAUSE_AFTER(int, kill, (pid_t pid, int signal), (pid, signal))
GYRE_PAUSE_AFTER(int, close, (int fd), (fd))
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
