#include "io/send_list.h"

#include <sched.h>
#include <sys/socket.h>
#include <sys/timerfd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <mutex>
#include <optional>
#include <system_error>

#include "io/stream.h"
#include "io/thread.h"

namespace gyre::io {
namespace {

constexpr size_t kLeastReady = 4;
// How long a write waits, at most, while the loop is getting on, and while a callback blocks.
constexpr std::chrono::microseconds kLongestRun{250};
constexpr std::chrono::milliseconds kCourierDelay{2};

// One stream's place in a run. It is its own lock, and not a mutex, for signal handlers' sake.
class Entry {
 public:
  bool try_lock() { return !locked_.test_and_set(std::memory_order_acquire); }
  void lock() {
    while (!try_lock()) sched_yield();
  }
  void unlock() { locked_.clear(std::memory_order_release); }

  // Does nothing the second time. Returns `result`.
  ssize_t send_once() {
    if (fd < 0) return 0;
    if (!result) {
      const ssize_t count = ::send(fd, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
      result = count >= 0 ? count : errno == EAGAIN ? 0 : -errno;
    }
    return *result;
  }

  Stream* stream = nullptr;       // Only the loop's thread uses it.
  int fd = -1;                    // -1 while the entry is free.
  Bytes bytes;                    // The stream's whole queue.
  std::optional<ssize_t> result;  // How much the kernel took, or a negative errno.

 private:
  std::atomic_flag locked_;
};

constinit std::array<Entry, 16> entries;

// Says whether the kernel has all that was held for `fd`. Skips an entry that stays locked.
bool send_all(int fd, uint64_t most_tries) {
  bool is_sent = true;
  for (Entry& entry : entries) {
    std::unique_lock lock(entry, std::defer_lock);
    for (uint64_t tries = 0; tries < most_tries && !lock.try_lock(); tries++) sched_yield();
    if (lock && std::cmp_not_equal(entry.send_once(), entry.bytes.size()) && entry.fd == fd)
      is_sent = false;
  }
  return is_sent;
}

}  // namespace

SendList::~SendList() {
  if (courier_.request_stop()) set_alarm(std::chrono::nanoseconds(1));
}

void SendList::send_held() {
  // A signal handler may have interrupted the holder of a lock, so it cannot wait for ever.
  constexpr uint64_t kMostTries = 1000;
  send_all(-1, kMostTries);
}

bool SendList::send_held_for(int fd) { return send_all(fd, UINT64_MAX); }

// Not with the first run: a program that counts its descriptors would take that for a leak.
void SendList::enable() { alarm_ = Fd(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC)); }

void SendList::begin_turn(size_t ready) {
  holding_ = alarm_ && ready >= kLeastReady && (courier_.joinable() || start_courier());
  if (holding_) run_began_ = Clock::now();
}

void SendList::end_turn() {
  holding_ = false;
  flush();
}

// A run is timed from the start of its first event, so a slow handler's write leaves at once.
void SendList::after_event() {
  if (!holding_) return;
  const Clock::time_point now = Clock::now();
  if (count_ == 0) {
    run_began_ = now;
  } else if (count_ == entries.size() || now - run_began_ >= kLongestRun) {
    send_run();
    run_began_ = Clock::now();
  }
}

bool SendList::hold(Stream& stream, int fd, std::span<const SharedBytes> chunks) {
  if (!stream.held() && count_ == entries.size()) send_run();
  const size_t place = stream.place_in_run_.value_or(count_);
  {
    Entry& entry = entries.at(place);
    const std::scoped_lock lock(entry);
    if (entry.result) return false;  // Another thread has sent the earlier bytes.
    entry.bytes = stream.queue_.append_to_copy(chunks);
    entry.fd = fd;
    entry.stream = &stream;
  }
  if (!std::exchange(stream.place_in_run_, place)) count_++;

  // A loop that gets on keeps putting the alarm off, so the courier sleeps through.
  if (const Clock::time_point now = Clock::now(); alarm_due_ - now < 2 * kLongestRun) {
    set_alarm(kCourierDelay);
    alarm_due_ = now + kCourierDelay;
  }
  return true;
}

void SendList::send_run() {
  for (Entry& entry : std::span(entries).first(std::exchange(count_, 0))) {
    std::unique_lock lock(entry);
    const ssize_t result = entry.send_once();
    // Unlocked, since the stream may wait at its gate for a thread that is in send_held_for().
    lock.unlock();
    entry.stream->finish_held(result);
    lock.lock();
    entry.fd = -1;
    entry.result.reset();
  }
}

bool SendList::start_courier() {
  try {
    courier_ = start_thread("gyre courier", [this](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        uint64_t rings = 0;
        std::ignore = read(alarm_.get(), &rings, sizeof rings);
        send_all(-1, UINT64_MAX);
      }
    });
  } catch (const std::system_error&) {
    return false;
  }
  return true;
}

void SendList::set_alarm(std::chrono::nanoseconds delay) {
  const itimerspec setting{.it_value = {.tv_nsec = delay.count()}};
  timerfd_settime(alarm_.get(), 0, &setting, nullptr);
}

}  // namespace gyre::io
