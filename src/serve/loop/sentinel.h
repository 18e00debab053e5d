#pragma once

#include <thread>

#include "io/heartbeat.h"
#include "serve/loop/admission.h"
#include "serve/loop/membership.h"
#include "serve/loop/refusals.h"
#include "serve/loop/router.h"
#include "serve/loop/running_time.h"
#include "serve/loop/shedder.h"
#include "serve/loop/stall_watchdog.h"

namespace gyre::serve {

// A thread that looks at a loop's heartbeat every 4 ms, and publishes what it sees in the
// LoopTable. When the loop is behind, it passes the waiting requests to other loops or refuses
// them.
class Sentinel {
 public:
  // Both are called on the sentinel's thread.
  struct Hooks {
    // The process's phase or its allowed ports have changed.
    std::function<void()> on_standing;
    // The callback with this heartbeat has lasted so long, and could run for so much of that.
    std::function<void(uint64_t beat, Millis duration, Millis running)> every_tick;
    std::function<void()> every_second;
  };

  // On the loop's thread. It kills the process if the supervisor dies.
  Sentinel(ConnectionRegistry& registry, StallWatchdog& watchdog, io::Heartbeat& heartbeat,
           Membership& membership, Hooks hooks);

  // From the loop. The time is that of the last tick, which spares the loop from reading a clock.
  Millis time() const { return time_.load(std::memory_order_relaxed); }
  Shedder& shedder() { return shedder_; }
  // The process is ready once the loop has finished its current round of events without throwing.
  void ready_after_this_round() { last_starting_round_ = heartbeat_.rounds(); }
  void cancel_readiness() { last_starting_round_ = kNever; }
  // A request has begun. Only the loop writes the count, so it needs no atomic addition.
  void count_start() {
    started_.store(started_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  }

 private:
  static constexpr uint64_t kNever = UINT64_MAX;

  // Says for how long one of the heartbeat's counts has not changed, while the loop had work.
  struct Stillness {
    Millis update(uint64_t new_count, bool is_waiting, Millis time);

    uint64_t count = 0;
    Millis since = now();
  };

  void run(const std::stop_token& stop);
  void tick(Millis time, Millis elapsed);
  void follow_phase(Millis time);
  void measure(Millis time, Millis elapsed, Millis delay);
  void relieve(std::vector<ConnectionRegistry::Idle>& waiting);
  void shed(const std::vector<ConnectionRegistry::Idle>& waiting, Millis time);
  bool is_spared(const ConnectionRegistry::Idle& request);
  void rebalance();

  ConnectionRegistry& registry_;
  ProcessRecord& process_;
  StallWatchdog& watchdog_;
  io::Heartbeat& heartbeat_;
  Membership& membership_;
  Hooks hooks_;
  Router router_{registry_};
  Admission admission_;
  RoundWatch round_watch_;
  Shedder shedder_;
  Refusals refusals_;

  Stillness callback_;
  Stillness round_;
  const Millis born_ = now();
  RunningTime running_time_;
  Millis last_paused_ = 0;
  bool has_announced_ready_ = false;
  std::pair<Phase, Ports> standing_{Phase::kStarting, 0};
  // The 250 ms over which utilisation and the cost of a request are averaged.
  struct Period {
    Millis began = now();
    Millis busy = 0;
    uint64_t started = 0;  // The count of requests when it began.
    uint64_t number = 0;
    std::array<Millis, 4> delays{};  // The longest of this period and of those before it.
  } period_;

  std::atomic<Millis> time_ = now();
  std::atomic<uint64_t> started_ = 0;
  std::atomic<uint64_t> last_starting_round_ = kNever;
  std::jthread thread_;  // Last, so that it starts after the other members and ends before them.
};

}  // namespace gyre::serve
