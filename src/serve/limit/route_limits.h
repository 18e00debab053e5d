#pragma once

#include <vector>

#include "serve/limit/adaptive_limit.h"
#include "serve/limit/alarms.h"
#include "serve/limit/outage_watch.h"

namespace gyre::serve {

// One loop's adaptive limits. gyre cannot see which dependency a request waits for, so a route is
// limited only on the evidence of its own latency, and a quick or a steady one never is.
//
// Each route has a limit of its own. Many routes may each have too few requests to show a trend, so
// those that are slower than usual also share a *common* limit. A dependency that answers nothing
// shows no latency at all, and is left to each route's OutageWatch.
class RouteLimits {
  struct Route;

 public:
  // What is kept while a request waits for the application.
  struct Ticket {
    explicit operator bool() const { return route != nullptr; }

    Route* route = nullptr;
    uint64_t shape = 0;
    uint64_t order = 0;
    Millis began = 0;
    int in_route = 0;  // In flight when it began.
    int in_common = 0;
  };

  // `alarms` must outlive this.
  RouteLimits(const AdaptiveLimit::Options& options, Alarms& alarms);
  RouteLimits(const RouteLimits&) = delete;

  void set_has_other_loops(bool has) { has_other_loops_ = has; }

  // `shape` is a hash that the requests of one route share. Returns the limit that refuses the
  // request, or 0 if it may begin.
  int limit_against(uint64_t shape, Millis time);
  Ticket begin(uint64_t shape, Millis time);
  // The application has begun to answer, or else the client has gone.
  void end(const Ticket& ticket, Millis time, bool was_answered);

 private:
  static constexpr size_t kRoutes = 128;
  // A shape may take any of so many places in the table.
  static constexpr size_t kWays = 4;

  struct Route {
    explicit Route(const AdaptiveLimit::Options& options) : limit(options), outage(options.wait) {}
    void note(Millis time, double latency);

    Millis last_ended = 0;
    bool is_in_common = false;
    int quick_in_a_row = 0;
    int outlying_in_a_row = 0;  // Far slower than a request of another route in the common limit.
    double usual_latency = 0;
    double last_latency = 0;
    double jitter = 0;  // How much successive latencies differ, in logarithms.
    AdaptiveLimit limit;
    OutageWatch outage;
  };

  Route& find(uint64_t shape);
  void teach(AdaptiveLimit& limit, uint64_t shape, AdaptiveLimit::Sample sample);
  void consider_adding(uint64_t shape, Millis time, double latency);
  void set_in_common(Route& route, bool is_in_common);
  void compare_with_common(Route& route) const;
  bool belongs_in_common(const Route& route) const;

  const AdaptiveLimit::Options options_;
  Alarms& alarms_;
  bool has_other_loops_ = false;
  uint64_t order_ = 0;
  AdaptiveLimit common_;
  const Route* last_in_common_ = nullptr;  // Of the request that it last learnt from.
  double variety_ = 0;                     // How often that has lately changed.
  // The table is bounded, whatever paths clients send. A shape enters it when it is seen a second
  // time, if there is room. All other shapes count as one route.
  std::array<uint64_t, kRoutes> shapes_{};
  std::vector<Route> routes_;
  std::array<uint64_t, 2 * kRoutes> seen_once_{};
  Route others_;
};

}  // namespace gyre::serve
