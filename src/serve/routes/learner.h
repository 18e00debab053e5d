#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>

#include "serve/routes/blame.h"
#include "serve/routes/board.h"

namespace gyre::serve {

// Learns which routes are slow. One that has blocked a loop is a suspect, whose requests are
// counted. It is slow if blocks are usual for it, and is forgotten when they cease. It has no
// clock and makes no system call.
class RouteLearner {
 public:
  struct Route {
    // How long one block lasts.
    Millis usual_block() const;

    RoutePattern pattern;
    std::string text;
    bool is_named = false;
    bool is_slow = false;
    uint64_t total_requests = 0;
    uint64_t total_blocks = 0;

    // The evidence, of which the older counts for less.
    double requests = 0;
    double blocks = 0;
    double blocked = 0;
    Millis first_block = 0;
    Millis last_block = 0;
    uint64_t calm_requests = 0;  // Since the last block.
    double requests_per_block = 1;
  };
  // By their places in the RouteList.
  using Routes = std::array<std::optional<Route>, RouteList::kMost>;

  // `named` are valid patterns, which are always slow. Without `learns`, no others are.
  RouteLearner(std::span<const std::string> named, bool learns);

  void on_requests(int place, uint64_t count);
  // Returns the route that it is charged to, if any.
  const Route* on_block(Millis time, const Block& block);
  void review(Millis time);

  const Routes& routes() const { return routes_; }
  // With nothing confined.
  const RouteList& list() const { return list_; }

 private:
  Route& suspect(Millis time, const RoutePattern& pattern, std::string_view request);
  void put(size_t place, Route route);
  void forget(size_t place);
  RouteShape::Parts varying_parts(const RouteShape& shape) const;

  const bool learns_;
  Routes routes_;
  RouteList list_;
};

}  // namespace gyre::serve
