#include "serve/limit/route_limits.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gyre::serve {
namespace {

// A route that has had no request for so long may lose its place to another.
constexpr Millis kStale = 10'000;
// How long it takes for a higher latency to become the usual one.
constexpr double kHabit = 20'000;
// Requests that wait in one queue take about as long as each other. Long polls do not.
constexpr double kMostJitter = 0.45;
// A route is slowed when it takes so many times its usual latency.
constexpr double kSlowed = 1.5;
// Latencies that are so many times apart belong to different queues.
constexpr double kApart = 2.5;
// A route that is so many times slower than the common limit's may start a limit of its own.
constexpr double kSlowerThanCommon = 2;
// A route leaves the common limit after so many quick, or outlying, requests in a row.
constexpr int kQuickToLeave = 32;
constexpr int kOutlyingToLeave = 2;
// The common limit starts only if this share of its requests follow one of another route. A route
// that has most of them can judge for itself.
constexpr double kLeastVariety = 0.4;

// The share that one request has in each moving average.
constexpr double kVarietyShare = 1.0 / 16;
constexpr double kJitterShare = 1.0 / 8;
constexpr double kQuickerShare = 0.25;
constexpr double kMostSlowerShare = 0.1;

// For the alarms of the limits that have no shape of their own.
constexpr uint64_t kOthersShape = 1;
constexpr uint64_t kCommonShape = 2;

}  // namespace

RouteLimits::RouteLimits(const AdaptiveLimit::Options& options, Alarms& alarms)
    : options_(options),
      alarms_(alarms),
      common_(options_),
      routes_(kRoutes, Route(options_)),
      others_(options_) {}

RouteLimits::Route& RouteLimits::find(uint64_t shape) {
  for (size_t way = 0; way < kWays; way++) {
    const size_t place = (shape + way) % kRoutes;
    if (shapes_[place] == shape) return routes_[place];
  }
  return others_;
}

int RouteLimits::limit_against(uint64_t shape, Millis time) {
  Route& route = find(shape);
  // The others are no one route, so the promptness of some says nothing of the rest.
  if (&route != &others_ && !route.outage.admits(time)) return std::max(route.limit.in_flight(), 1);
  AdaptiveLimit& limit = route.is_in_common ? common_ : route.limit;
  return limit.admits(time) ? 0 : limit.limit();
}

RouteLimits::Ticket RouteLimits::begin(uint64_t shape, Millis time) {
  Route& route = find(shape);
  route.limit.add_in_flight(1);
  if (route.is_in_common) common_.add_in_flight(1);
  route.outage.begin(time, ++order_);
  return {&route,
          shape,
          order_,
          time,
          route.limit.in_flight(),
          route.is_in_common ? common_.in_flight() : 0};
}

void RouteLimits::end(const Ticket& ticket, Millis time, bool was_answered) {
  Route& counted = *ticket.route;
  counted.limit.add_in_flight(-1);
  if (counted.is_in_common) common_.add_in_flight(-1);
  counted.outage.end(time, ticket.order, was_answered);
  const auto latency = static_cast<double>(time - ticket.began);
  if (&counted == &others_ && was_answered) consider_adding(ticket.shape, time, latency);

  // Its shape may have been given a place since it began. In a sudden overload, such requests are
  // the first evidence against their own route, and none against the others.
  Route& route = &counted == &others_ ? find(ticket.shape) : counted;
  AdaptiveLimit::Sample sample{ticket.began, time, ticket.order,
                               &route == &counted ? ticket.in_route : 0, was_answered};
  if (latency < options_.quick()) {
    route.last_ended = time;
    if (route.usual_latency == 0) route.usual_latency = options_.quick();
    if (route.limit.is_in_force()) route.limit.learn(sample);
    if (!route.is_in_common) return;
    common_.learn(sample);
    if (++route.quick_in_a_row >= kQuickToLeave) set_in_common(route, false);
    return;
  }
  if (was_answered) route.note(time, latency);
  // A route that is far slower than the rest is in another queue.
  sample.may_start = !route.is_in_common || !common_.is_in_force() ||
                     route.limit.latency() > kSlowerThanCommon * common_.latency();
  sample.is_shared =
      has_other_loops_ || common_.in_flight() > (route.is_in_common ? route.limit.in_flight() : 0);
  teach(route.limit, &route == &others_ ? kOthersShape : ticket.shape, sample);

  compare_with_common(route);
  set_in_common(route, belongs_in_common(route));
  if (!route.is_in_common) return;
  variety_ +=
      ((std::exchange(last_in_common_, &route) != &route ? 1 : 0) - variety_) * kVarietyShare;
  sample.in_flight = ticket.in_common;
  sample.may_start = variety_ > kLeastVariety;
  sample.is_shared = true;
  teach(common_, kCommonShape, sample);
}

void RouteLimits::teach(AdaptiveLimit& limit, uint64_t shape, AdaptiveLimit::Sample sample) {
  if (has_other_loops_) sample.alarm = alarms_.usual_latency(shape, sample.ended);
  limit.learn(sample);
  if (limit.is_in_force()) alarms_.raise(shape, sample.ended, limit.unqueued_latency());
}

void RouteLimits::compare_with_common(Route& route) const {
  if (last_in_common_ == &route) return;
  const bool is_outlying = last_in_common_ && last_in_common_->is_in_common &&
                           route.last_latency > kApart * last_in_common_->last_latency;
  route.outlying_in_a_row =
      is_outlying ? std::min(route.outlying_in_a_row + 1, kOutlyingToLeave) : 0;
}

void RouteLimits::Route::note(Millis time, double latency) {
  const auto elapsed = static_cast<double>(time - std::exchange(last_ended, time));
  quick_in_a_row = 0;
  if (last_latency > 0)
    jitter += (std::abs(std::log(latency / last_latency)) - jitter) * kJitterShare;
  last_latency = latency;
  if (usual_latency == 0) usual_latency = latency;
  const double share =
      latency < usual_latency ? kQuickerShare : std::min(elapsed / kHabit, kMostSlowerShare);
  usual_latency += (latency - usual_latency) * share;
}

bool RouteLimits::belongs_in_common(const Route& route) const {
  if (route.limit.is_in_force() ||
      route.outlying_in_a_row >= (route.is_in_common ? kOutlyingToLeave : 1))
    return false;
  const bool is_slowed = route.jitter < kMostJitter &&
                         route.last_latency > kSlowed * route.usual_latency + options_.quick();
  if (!common_.is_in_force()) return is_slowed;
  const double ratio = route.last_latency / common_.latency();
  return route.is_in_common || (is_slowed && ratio > 1 / kApart && ratio < kApart);
}

void RouteLimits::set_in_common(Route& route, bool is_in_common) {
  if (std::exchange(route.is_in_common, is_in_common) == is_in_common) return;
  common_.add_in_flight(route.limit.in_flight() * (is_in_common ? 1 : -1));
}

void RouteLimits::consider_adding(uint64_t shape, Millis time, double latency) {
  if (std::exchange(seen_once_[shape % seen_once_.size()], shape) != shape) return;
  // A shape that is waiting with the others would escape their limit.
  const bool are_others_limited =
      others_.limit.is_in_force() || (others_.is_in_common && common_.is_in_force());
  if (&find(shape) != &others_ || (are_others_limited && latency >= options_.quick())) return;
  for (size_t way = 0; way < kWays; way++) {
    const size_t place = (shape + way) % kRoutes;
    Route& route = routes_[place];
    if (shapes_[place] != 0 && (route.limit.in_flight() > 0 || time - route.last_ended < kStale))
      continue;
    shapes_[place] = shape;
    route = Route(options_);
    route.note(time, std::max(latency, options_.quick()));
    return;
  }
}

}  // namespace gyre::serve
