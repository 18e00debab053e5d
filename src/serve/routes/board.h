#pragma once

// The routes that have blocked a loop, in the memory that all the processes share. The supervisor
// writes the list, and the loops count requests for it.

#include <array>
#include <atomic>
#include <bit>

#include "serve/routes/shape.h"

namespace gyre::serve {

struct RouteList {
  static constexpr size_t kMost = 64;
  using Places = uint64_t;  // A bit for each pattern.

  // The place of the pattern that fits a request most closely, or -1.
  int find(const RouteShape& request) const;
  bool confines(int place) const { return place >= 0 && (confined >> place & 1) != 0; }

  std::array<RoutePattern, kMost> patterns{};
  Places used = 0;
  Places named = 0;     // By --slow-route. These come before any that was learnt.
  Places confined = 0;  // Their requests go to the loops of the bulkhead.
};

class RouteBoard {
 public:
  // Only one thread calls it.
  void publish(const RouteList& list);

  // Brings a copy up to date. A list that is half written is left for the next time, so that a
  // reader never waits.
  void refresh(RouteList& copy, uint32_t& version) const {
    if (version_.load(std::memory_order_relaxed) != version) read(copy, version);
  }

  std::array<std::atomic<uint64_t>, RouteList::kMost> requests;
  // The other loops can carry all other requests, so those are to stay out of the bulkhead.
  std::atomic<bool> is_exclusive;

 private:
  static constexpr size_t kWords = sizeof(RouteList) / sizeof(uint64_t);
  using Words = std::array<uint64_t, kWords>;

  void read(RouteList& copy, uint32_t& version) const;

  alignas(64) std::atomic<uint32_t> version_;  // Odd while the list is written.
  std::array<std::atomic<uint64_t>, kWords> words_;
};

}  // namespace gyre::serve
