#pragma once

#include <thread>

#include "io/heartbeat.h"
#include "serve/loop/admission.h"
#include "serve/loop/refusals.h"
#include "serve/loop/watchdog.h"

namespace gyre::serve {

// A thread that watches a loop's heartbeat, and sees to its requests when it falls behind.
class Sentinel {
 public:
  // Both are called on the sentinel's thread.
  struct Hooks {
    std::function<void(Phase)> on_told_to_leave;
    std::function<void()> every_second;
  };

  // `lifeline` hangs up when the supervisor dies, and the process is then killed. It may be -1.
  Sentinel(Station& station, Watchdog& watchdog, io::Heartbeat& heartbeat, int lifeline,
           Hooks hooks);

  // From the loop. The time is that of the last tick, which spares the loop from reading a clock.
  Millis time() const { return time_.load(std::memory_order_relaxed); }
  void note_listening() {
    uint64_t unset = kNever;
    last_starting_round_.compare_exchange_strong(unset, heartbeat_.rounds());
  }
  void count_start() {
    started_.store(started_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  }

 private:
  static constexpr uint64_t kNever = UINT64_MAX;

  // Says for how long a count has stood still.
  struct Stillness {
    Millis update(uint64_t new_count, bool resting, Millis time);

    uint64_t count = 0;
    Millis since = now();
  };

  void run(const std::stop_token& stop);
  void tick(Millis time, Millis elapsed);
  void follow_phase(Millis time);
  void measure(Millis time, Millis elapsed, Millis delay);
  void relieve(std::vector<Station::Idle>& waiting);
  void shed(const std::vector<Station::Idle>& waiting, Millis time);
  void rebalance();

  Station& station_;
  Seat& seat_;
  Watchdog& watchdog_;
  io::Heartbeat& heartbeat_;
  const int lifeline_;
  Hooks hooks_;
  Admission admission_;
  Refusals refusals_;

  Stillness callback_;
  Stillness round_;
  const Millis born_ = now();
  bool told_to_leave_ = false;
  struct Period {
    Millis began = now();
    Millis busy = 0;
    uint64_t started = 0;  // The count when it began.
    uint64_t number = 0;
    std::array<Millis, 4> delays{};  // The longest of this period and of those before it.
  } period_;

  std::atomic<Millis> time_ = now();
  std::atomic<uint64_t> started_ = 0;
  std::atomic<uint64_t> last_starting_round_ = kNever;
  std::jthread thread_;  // Last: it uses all the rest.
};

}  // namespace gyre::serve
