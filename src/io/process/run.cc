#include "io/process/run.h"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <climits>

namespace gyre::io {
namespace {

using Clock = std::chrono::steady_clock;
constexpr size_t kReadSize = size_t{64} * 1024;

// Both return whether the pipe has more to do.
bool feed(int pipe, Bytes& input) {
  const ssize_t count = send(pipe, input.data(), input.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  if (count < 0) return errno == EAGAIN;  // A child need not read all of its input.
  input = input.subspan(count);
  return !input.empty();
}

bool collect(int pipe, ByteBuffer& output, uint64_t& total) {
  const ssize_t count = recv(pipe, output.reserve(kReadSize).data(), kReadSize, MSG_DONTWAIT);
  if (count < 0) return errno == EAGAIN;
  output.commit(count);
  total += count;
  return count > 0;
}

// Returns 0 once the child and its pipes have ended, or else the limit that it passed.
int exchange(const Child& child, Pipes& pipes, Bytes input, const RunLimits& limits,
             std::vector<std::optional<ByteBuffer>>& output) {
  std::vector<pollfd> waited;
  for (const Fd& pipe : pipes)
    waited.push_back(
        {.fd = pipe.get(), .events = static_cast<short>(waited.empty() ? POLLOUT : POLLIN)});
  waited.push_back({.fd = child.fd(), .events = POLLIN});

  const Clock::time_point began = Clock::now();
  uint64_t total = 0;
  while (std::ranges::any_of(waited, [](const pollfd& each) { return each.fd >= 0; })) {
    int wait_ms = -1;
    if (limits.timeout_ms != 0) {
      const uint64_t spent = (Clock::now() - began) / std::chrono::milliseconds(1);
      if (spent >= limits.timeout_ms) return -ETIMEDOUT;
      wait_ms = static_cast<int>(std::min<uint64_t>(limits.timeout_ms - spent, INT_MAX));
    }
    if (poll(waited.data(), waited.size(), wait_ms) < 0) {
      if (errno == EINTR) continue;
      return -errno;
    }
    for (size_t slot = 0; slot < pipes.size(); slot++) {
      const int pipe = waited[slot].fd;
      if (waited[slot].revents == 0) continue;
      std::optional<ByteBuffer>& kept = output[slot];
      if (kept ? collect(pipe, *kept, total) : feed(pipe, input)) continue;
      shutdown(pipe, SHUT_WR);
      waited[slot].fd = -1;
    }
    if (waited.back().revents != 0) waited.back().fd = -1;
    if (limits.most_output_bytes != 0 && total > limits.most_output_bytes) return -ENOBUFS;
  }
  return 0;
}

}  // namespace

RunOutcome run_to_end(const Command& command, Bytes input, const RunLimits& limits) {
  Pipes pipes;
  const std::expected<Child, int> child = Child::start(command, pipes);
  if (!child) return {.error = child.error()};

  RunOutcome outcome{.pid = child->pid()};
  outcome.output.resize(pipes.size());
  for (size_t slot = 1; slot < pipes.size(); slot++) {
    if (pipes[slot]) outcome.output[slot].emplace();
  }
  outcome.error = exchange(*child, pipes, input, limits, outcome.output);
  if (outcome.error != 0 && child->kill(limits.kill_signal) != 0) child->kill(SIGKILL);
  pipes.clear();
  outcome.ending = child->wait();
  return outcome;
}

}  // namespace gyre::io
