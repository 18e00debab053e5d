#pragma once

#include <deque>
#include <functional>

#include "io/timer.h"
#include "serve/log.h"
#include "serve/metrics/application.h"
#include "serve/metrics/blocked_stacks.h"
#include "serve/metrics/history.h"
#include "serve/metrics/slow_route.h"
#include "serve/protocol.h"

namespace gyre::serve {

// All that is known of a server beyond its LoopTable: what the loops have reported, and the past.
// It is in the supervisor, or with none on a thread of its own, so no loop can hold it up.
class Monitor {
 public:
  // One of the supervisor's reports, such as that of a reload or a crash.
  struct Happening {
    int64_t time = 0;  // In milliseconds since 1970.
    std::string event;
    std::string text;
  };

  // `ask_for_metrics` asks the process with that pid to send news of the application's metrics.
  Monitor(io::Loop& loop, const LoopTable& table, std::function<void(int pid)> ask_for_metrics);

  // Begins to keep the history.
  void start_sampling();
  // Adds a stall, or brings it up to date.
  void on_stall(const Stall& stall);
  // See topics.h.
  void on_news(int pid, std::string_view news);
  void on_report(std::string_view text, Event event);
  void set_slow_routes(std::vector<SlowRoute> routes) { slow_routes_ = std::move(routes); }
  // For a process that has ended.
  void on_end(int pid);

  // Calls `done` when the loops have published the application's metrics afresh. It does not wait
  // for one that is blocked, nor more than half a second for any.
  void refresh_application(std::function<void()> done);

  const LoopTable& table() const { return table_; }
  // Both have the latest first.
  const std::deque<Stall>& stalls() const { return stalls_; }
  const std::deque<Happening>& happenings() const { return happenings_; }
  const std::vector<SlowRoute>& slow_routes() const { return slow_routes_; }
  const MetricsHistory& history() const { return history_; }
  const BlockedStacks& blocked() const { return blocked_; }
  const ApplicationMetrics& application() const { return application_; }

 private:
  void sample();
  void update_application(int pid, std::string_view text);
  void stop_awaiting(int pid);
  void end_refresh();

  const LoopTable& table_;
  std::function<void(int)> ask_for_metrics_;
  std::deque<Stall> stalls_;
  std::deque<Happening> happenings_;
  std::vector<SlowRoute> slow_routes_;
  MetricsHistory history_;
  BlockedStacks blocked_;
  ApplicationMetrics application_;
  std::set<int> awaited_;  // The pids whose metrics a scrape waits for.
  std::set<int> warned_;   // The pids whose bad metrics have been reported.
  std::vector<std::function<void()>> scrapes_;
  io::Timer sample_timer_;
  io::Timer refresh_timer_;
};

}  // namespace gyre::serve
