#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/net/address.h"

namespace gyre::serve {

// A length of time, or a moment by now().
using Millis = int64_t;

inline Millis now() {
  using namespace std::chrono;
  return duration_cast<milliseconds>(steady_clock::now().time_since_epoch()).count();
}

constexpr int kMostLoops = 128;

// What the flags ask for. A time, a count or a size of 0 means off.
struct Settings {
  int loops = 0;  // At the start. With 0, there is no supervisor.
  bool sticky = false;
  Millis shed = 0;
  int max_in_flight = 0;                // For each loop.
  std::vector<std::string> shed_spare;  // Paths that are never refused.
  bool bulkheads = true;
  std::vector<std::string> slow_routes;  // For parse_route_pattern().
  uint64_t recycle_memory = 0;           // Resident bytes.
  Millis watchdog = 0;
  Millis watchdog_kill = 0;
  Millis drain = 25'000;
  bool wait_ready = false;
  std::optional<Millis> start_timeout;
  std::optional<io::Address> metrics;
  std::string name;  // By which --control can find the server.

  bool wanted() const {
    return loops > 0 || shed > 0 || max_in_flight > 0 || watchdog > 0 || metrics;
  }
};

}  // namespace gyre::serve
