#pragma once

#include <algorithm>

#include "serve/loop_table.h"

namespace gyre::serve {

// Counts one connection's requests into the LoopTable, on the loop's thread.
class RequestMeter {
 public:
  RequestMeter(LoopRecord& loop, ProcessRecord& process) : loop_(loop), process_(process) {}
  RequestMeter(const RequestMeter&) = delete;
  ~RequestMeter() { abandon_all(); }

  void begin() { add_in_flight(1); }
  void answer(int status, Millis latency) {
    abandon();
    loop_.count_request(latency);
    // Node lets a status go up to 999.
    loop_.statuses[std::clamp(status / 100, 1, 5) - 1]++;
  }
  // For requests that end with no response.
  void abandon() { add_in_flight(in_flight_ > 0 ? -1 : 0); }
  void abandon_all() { add_in_flight(-in_flight_); }

 private:
  // Only this thread writes the count, so it needs no atomic addition.
  void add_in_flight(int count) {
    in_flight_ += count;
    process_.in_flight.store(process_.in_flight.load(std::memory_order_relaxed) + count,
                             std::memory_order_relaxed);
  }

  LoopRecord& loop_;
  ProcessRecord& process_;
  int in_flight_ = 0;
};

}  // namespace gyre::serve
