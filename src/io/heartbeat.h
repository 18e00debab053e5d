#pragma once

#include <atomic>
#include <cstdint>

namespace gyre::io {

// How another thread can tell whether a loop is getting on. The loop only counts, which takes a
// plain store; the observer has the clock.
class Heartbeat {
 public:
  // From the loop's thread.
  void beat() { advance(beats_); }
  void begin_wait() { waiting_.store(true, std::memory_order_relaxed); }
  // `complete`: the wait reported all that was ready.
  void end_wait(bool complete) {
    beat();
    if (complete) advance(rounds_);
    waiting_.store(false, std::memory_order_release);
  }
  bool take_break() {
    return break_wanted_.load(std::memory_order_relaxed) && break_wanted_.exchange(false);
  }

  // From any thread.
  bool waiting() const { return waiting_.load(std::memory_order_acquire); }
  // Changes with every callback.
  uint64_t beats() const { return beats_.load(std::memory_order_relaxed); }
  // Changes whenever the loop has seen everything that is ready.
  uint64_t rounds() const { return rounds_.load(std::memory_order_relaxed); }
  // Makes the loop run its timers before it goes on with the events that it has fetched.
  void ask_for_break() { break_wanted_.store(true, std::memory_order_relaxed); }

 private:
  static void advance(std::atomic<uint64_t>& count) {
    count.store(count.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  }

  std::atomic<uint64_t> beats_ = 0;
  std::atomic<uint64_t> rounds_ = 0;
  std::atomic<bool> waiting_ = false;
  std::atomic<bool> break_wanted_ = false;
};

// Of the loop that runs on this thread.
[[gnu::tls_model("local-exec")]] inline constinit thread_local Heartbeat heartbeat;

}  // namespace gyre::io
