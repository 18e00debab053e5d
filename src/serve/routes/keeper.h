#pragma once

#include <set>

#include "io/timer.h"
#include "serve/loop_table.h"
#include "serve/metrics/slow_route.h"
#include "serve/routes/bulkhead.h"
#include "serve/routes/learner.h"

namespace gyre::serve {

// In the supervisor. Gives the RouteLearner and the Bulkhead what the loops report, and writes what
// they decide into the LoopTable.
class BulkheadKeeper {
 public:
  using OnRoutes = std::function<void(std::vector<SlowRoute>)>;

  BulkheadKeeper(io::Loop& loop, LoopTable& table, const Settings& settings, OnRoutes on_routes);

  // See topics.h.
  void on_news(std::string_view news);

 private:
  // Since the last review.
  struct Period {
    Millis began = now();
    Millis long_blocks = 0;
    Millis brief_blocks = 0;
    uint64_t slow_requests = 0;
  };

  void begin_reviews();
  void collect_requests();
  void review();
  Bulkhead::Traffic measure(Millis elapsed);
  uint64_t count_responses() const;
  std::vector<int> usable_loops() const;
  bool confines(const RouteLearner::Route& route) const;
  void publish();
  void tell_operator();

  LoopTable& table_;
  OnRoutes on_routes_;
  RouteLearner learner_;
  Bulkhead bulkhead_;
  Bulkhead::Plan plan_;
  Period period_;
  uint64_t responses_ = 0;
  Millis active_until_ = 0;
  std::set<std::string> announced_;
  bool is_reviewing_ = false;
  io::Timer timer_;
};

}  // namespace gyre::serve
