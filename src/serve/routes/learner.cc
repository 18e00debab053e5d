#include "serve/routes/learner.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <tuple>

#include "serve/words.h"

namespace gyre::serve {
namespace {

using Route = RouteLearner::Route;

// What a slow route blocks for on average, over all its requests. A busy route that now and then
// meets a garbage collection is far below it.
constexpr double kSlowAverage = 10;
// A single block may be only a first request that loads code, unless it is this long.
constexpr double kPlainlySlow = 1000;
// A suspect's requests are counted for this long before it is judged.
constexpr Millis kLeastWatch = 200;
constexpr double kMostEvidence = 200;
// A route is forgotten after this many requests that should each have blocked. They may still be
// waiting for a database, so some time must pass too.
constexpr double kMissedBlocks = 8;
constexpr Millis kLeastCalm = 5000;
constexpr Millis kLongestMemory = 15 * 60'000;
constexpr size_t kLongestText = 200;

// Members that are suspects themselves have their own counts. If they have stopped blocking, as
// pages do once they are loaded, that speaks against their family.
double calm_requests_of_members(const Route& family, const RouteLearner::Routes& routes) {
  uint64_t count = 0;
  for (const std::optional<Route>& route : routes) {
    if (route && !route->is_slow && route->pattern.wildcards == 0 &&
        family.pattern.matches(route->pattern.shape))
      count += route->calm_requests;
  }
  return static_cast<double>(count);
}

bool is_slow_now(const Route& route, const RouteLearner::Routes& routes, Millis time) {
  // Between two bars, a route stays as it is.
  const double weight = route.is_slow ? 0.5 : 1;
  const double requests = weight * route.requests;
  if (route.blocked < kSlowAverage * requests) return false;
  // A guess at a family of routes must be right about most of them.
  if (route.pattern.wildcards != 0 &&
      route.blocks < (requests + weight * calm_requests_of_members(route, routes)) / 2)
    return false;
  return route.is_slow || (time - route.first_block >= kLeastWatch &&
                           (route.total_blocks >= 2 || route.blocked >= kPlainlySlow));
}

bool has_calmed(const Route& route, Millis time) {
  const Millis calm = time - route.last_block;
  const bool should_have_blocked =
      static_cast<double>(route.calm_requests) >= kMissedBlocks * route.requests_per_block;
  return calm >= (should_have_blocked ? kLeastCalm : kLongestMemory);
}

void charge(Route& route, Millis time, const Block& block) {
  route.blocked += static_cast<double>(block.duration);
  route.last_block = time;
  route.calm_requests = 0;
  if (!block.is_new) return;
  route.blocks++;
  route.total_blocks++;
  route.requests_per_block = std::max(route.requests / route.blocks, 1.0);
}

}  // namespace

Millis Route::usual_block() const { return blocks > 0 ? std::llround(blocked / blocks) : 0; }

RouteLearner::RouteLearner(std::span<const std::string> named, bool learns) : learns_(learns) {
  for (const auto& [place, text] : std::views::enumerate(named)) {
    const std::optional<RoutePattern> pattern = parse_route_pattern(text);
    if (!pattern || std::ranges::contains(named.first(place), text)) continue;
    put(place, {.pattern = *pattern, .text = text, .is_named = true, .is_slow = true});
    list_.named |= RouteList::Places{1} << place;
  }
}

void RouteLearner::put(size_t place, Route route) {
  list_.patterns[place] = route.pattern;
  list_.used |= RouteList::Places{1} << place;
  routes_[place] = std::move(route);
}

void RouteLearner::forget(size_t place) {
  list_.used &= ~(RouteList::Places{1} << place);
  routes_[place].reset();
}

void RouteLearner::on_requests(int place, uint64_t count) {
  std::optional<Route>& route = routes_[place];
  if (!route) return;
  route->total_requests += count;
  route->calm_requests += count;
  route->requests += static_cast<double>(count);
}

const Route* RouteLearner::on_block(Millis time, const Block& block) {
  std::string_view target = block.request;
  const std::string_view method = take_until(target, ' ');
  const RouteShape shape = shape_of(method, target);
  const int place = list_.find(shape);
  Route* known = place >= 0 ? &routes_[place].value() : nullptr;
  if (known) charge(*known, time, block);
  // A family that is not slow as a whole may still have a member that is.
  if (!learns_ || (known && (known->is_slow || known->pattern.wildcards == 0))) return known;

  const RouteShape::Parts varying = known ? 0 : varying_parts(shape);
  const Block first{.duration = block.duration};
  if (varying != 0) charge(suspect(time, {shape, varying}, block.request), time, first);
  Route& exact = suspect(time, {shape}, block.request);
  charge(exact, time, first);
  return &exact;
}

// Names such as those in /users/ann/report do not look like ids. They show themselves when three
// suspects differ in the same one or two places.
RouteShape::Parts RouteLearner::varying_parts(const RouteShape& shape) const {
  constexpr RouteShape::Parts kMethod = 1;
  std::vector<RouteShape::Parts> seen;
  for (const std::optional<Route>& route : routes_) {
    if (!route || route->is_named || route->pattern.wildcards != 0 ||
        route->pattern.shape.count != shape.count)
      continue;
    const RouteShape::Parts parts = route->pattern.differences(shape);
    if ((parts & kMethod) != 0 || std::popcount(parts) > 2) continue;
    if (std::ranges::contains(seen, parts)) return parts;
    seen.push_back(parts);
  }
  return 0;
}

// When the table is full, it gives up first what it is least sure of, and then what is oldest.
Route& RouteLearner::suspect(Millis time, const RoutePattern& pattern, std::string_view request) {
  const auto worth = [](const std::optional<Route>& route) {
    if (!route) return std::tuple(false, false, false, Millis{0});
    return std::tuple(true, route->is_named, route->is_slow, route->last_block);
  };
  const size_t place = std::ranges::min_element(routes_, {}, worth) - routes_.begin();
  const std::string_view method = take_until(request, ' ');
  put(place, {.pattern = pattern,
              .text = describe_route(pattern, method, request).substr(0, kLongestText),
              .total_requests = 1,
              .requests = 1,
              .first_block = time});
  return routes_[place].value();
}

void RouteLearner::review(Millis time) {
  for (auto [place, route] : std::views::enumerate(routes_)) {
    if (!route) continue;
    if (!route->is_named) route->is_slow = is_slow_now(*route, routes_, time);
    if (route->requests > kMostEvidence) {
      for (double* evidence : {&route->requests, &route->blocks, &route->blocked}) *evidence /= 2;
    }
    if (!route->is_named && has_calmed(*route, time)) forget(place);
  }
}

}  // namespace gyre::serve
