#pragma once

#include <deque>
#include <string>

#include "serve/metrics/readings.h"

namespace gyre::serve {

// How far back the live page can look.
constexpr Millis kRemembered = Millis{15} * 60 * 1000;

// The last 15 minutes, for the live page. It has no clock: times are milliseconds since 1970.
class MetricsHistory {
 public:
  // Rates and latencies are those since the last call, so the first adds no sample.
  void add(int64_t time, const Sums& sums, const std::vector<Reading>& loops);
  // {"serverKeys": [...], "loopKeys": [...], "samples": [[time, [server...], [[loop...]...]]...]}
  std::string json(int64_t after) const;

 private:
  struct Sample {
    int64_t time;
    std::vector<float> server;  // One for each series of the server.
    std::vector<float> loops;   // One for each series of each loop.
  };

  std::deque<Sample> samples_;
  int64_t last_time_ = 0;
  Sums last_sums_;
};

// In milliseconds, supposing that each bucket's requests are spread evenly. NaN if there are none.
double latency_quantile(const Latencies& latencies, double share);

}  // namespace gyre::serve
