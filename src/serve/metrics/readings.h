#pragma once

// The LoopTable at one moment, as plain numbers. The metrics, the status and the history all start
// from these.

#include <array>
#include <string_view>
#include <vector>

#include "serve/loop_table.h"

namespace gyre::serve {

struct Reading {
  int pid = 0;
  std::string_view state = "down";
  // Of the process that runs the loop now.
  double up = 0, utilisation = 0, delay = 0, heap = 0, resident = 0, connections = 0;
  double in_flight_limit = 0, bulkhead = 0;
  // Of all its processes, since those that drain have requests too.
  double in_flight = 0, http2_sessions = 0;
  // Totals, which outlast its processes.
  double busy = 0, requests = 0, http2_requests = 0, client_errors = 0, server_errors = 0;
  double sheds = 0, takeovers = 0, stalls = 0, restarts = 0, recycles = 0, diversions = 0;
};

// Requests by their duration, with a count for each of kLatencyBounds and one for the rest.
using Latencies = std::array<uint64_t, kLatencyBounds.size() + 1>;

// Sums over all the loops that there have ever been, so that scaling down does not lower them.
struct Sums {
  Latencies latencies{};
  double latency_seconds = 0;
  double requests = 0, client_errors = 0, server_errors = 0, sheds = 0, takeovers = 0;
};

inline double to_seconds(uint64_t milliseconds) { return static_cast<double>(milliseconds) / 1000; }

// One for each loop.
std::vector<Reading> read_loops(const LoopTable& table);
Sums read_sums(const LoopTable& table);

// Whether some loop is listening and not stalled.
bool is_ready(const LoopTable& table);

}  // namespace gyre::serve
