#pragma once

// Loops with adaptive limits, their clients, and what their handlers wait for, in simulated time.

#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>
#include <queue>
#include <random>
#include <vector>

#include "serve/limit/route_limits.h"

namespace gyre::serve::simulation {

using Task = std::function<void()>;
// Of the time, in milliseconds. It may be random.
using Curve = std::function<double(double time)>;
// Calls its argument when the response is ready.
using Handler = std::function<void(Task)>;

inline Curve constant(double value) {
  return [=](double) { return value; };
}

// Joins the points {time, value} with straight lines.
inline Curve through(const std::vector<std::pair<double, double>>& points) {
  return [=](double time) {
    const auto next = std::ranges::upper_bound(points, time, {}, &std::pair<double, double>::first);
    if (next == points.begin()) return next->second;
    const auto [from, value] = next[-1];
    if (next == points.end()) return value;
    return std::lerp(value, next->second, (time - from) / (next->first - from));
  };
}

// What became of some requests.
struct Outcomes {
  struct Request {
    double began;
    double latency;  // Infinite until it is answered.
    bool was_refused;
  };

  // All of these look at the requests that began between two times.
  double count(double from, double to, auto test) const {
    return static_cast<double>(std::ranges::count_if(requests, [&](const Request& request) {
      return request.began >= from && request.began < to && test(request);
    }));
  }
  double share(double from, double to, auto test) const {
    return count(from, to, test) / count(from, to, [](const Request&) { return true; });
  }
  double refused(double from = 0, double to = INFINITY) const {
    return share(from, to, [](const Request& request) { return request.was_refused; });
  }
  double answered_within(double limit, double from, double to) const {
    return share(from, to, [&](const Request& request) { return request.latency <= limit; });
  }
  // In a second.
  double served_within(double limit, double from, double to) const {
    const auto is_served = [&](const Request& request) {
      return !request.was_refused && request.latency <= limit;
    };
    return count(from, to, is_served) * 1000 / (to - from);
  }

  std::deque<Request> requests;
};

class World {
 public:
  struct Route {
    Handler handler;
    // It has so many shapes, of which each request takes one at random.
    uint64_t shapes = 1;
    double timeout = INFINITY;  // Its clients give up, but its handlers go on.
  };

  explicit World(int seed, int loops = 1) : random_(seed) {
    const AdaptiveLimit::Options options{150, static_cast<Millis>(random_() % 100'000)};
    for (int i = 0; i < loops; i++)
      loops_.emplace_back(options, alarms_).set_has_other_loops(loops > 1);
  }

  double uniform() { return std::uniform_real_distribution<double>()(random_); }
  Curve exponential(const Curve& mean) {
    return [=, this](double time) { return -std::log(1 - uniform()) * mean(time); };
  }
  Curve lognormal(const Curve& mean, double sigma) {
    return [=, this](double time) {
      return mean(time) * std::lognormal_distribution<double>(-sigma * sigma / 2, sigma)(random_);
    };
  }

  // A dependency with no queue.
  Handler delay(const Curve& latency) {
    return [=, this](Task done) { after(latency(time_), std::move(done)); };
  }
  // One that runs `size` queries at a time, and queues the rest in order.
  Handler pool(int size, const Curve& query) {
    const auto free_at = std::make_shared<std::vector<double>>(size);
    return [=, this](Task done) {
      double& slot = *std::ranges::min_element(*free_at);
      slot = std::max(slot, time_);
      slot += query(slot);
      after(slot - time_, std::move(done));
    };
  }

  // Requests at random moments, `rate` a second, however slow the answers are.
  Outcomes& offer(const Curve& rate, const Route& route) {
    Source& source = add_source(route);
    arrive(source, rate);
    return source.outcomes;
  }
  // Clients that each wait for an answer, and then for `pause`.
  Outcomes& connect(int clients, double pause, const Route& route) {
    Source& source = add_source(route);
    for (int i = 0; i < clients; i++) repeat(source, pause, loops_[i % loops_.size()]);
    return source.outcomes;
  }
  Outcomes& burst(double period, int size, const Route& route) {
    Source& source = add_source(route);
    every(period, [=, this, &source] {
      for (int i = 0; i < size; i++) send(source, any_loop(), [] {});
    });
    return source.outcomes;
  }

  // Sends requests until `end`, and waits for their answers.
  void run(double end) {
    end_ = end;
    while (!events_.empty()) {
      const Event event = events_.top();
      events_.pop();
      time_ = event.time;
      std::exchange(tasks_[event.task], nullptr)();
    }
  }

 private:
  struct Source {
    Route route;
    uint64_t first_shape;
    Outcomes outcomes;
  };

  struct Event {
    double time;
    size_t task;
    auto operator<=>(const Event&) const = default;
  };

  // As coarse as the sentinel's.
  Millis clock() const { return 1'000'000 + static_cast<Millis>(time_) / 4 * 4; }
  RouteLimits& any_loop() { return loops_[random_() % loops_.size()]; }
  Source& add_source(const Route& route) { return sources_.emplace_back(route, random_()); }

  void after(double delay, Task task) {
    events_.emplace(time_ + delay, tasks_.size());
    tasks_.push_back(std::move(task));
  }
  void every(double period, const Task& task) {
    after(period, [=, this] {
      if (time_ >= end_) return;
      task();
      every(period, task);
    });
  }

  void arrive(Source& source, const Curve& rate) {
    after(exponential(constant(1000 / rate(time_)))(0), [=, this, &source] {
      if (time_ >= end_) return;
      send(source, any_loop(), [] {});
      arrive(source, rate);
    });
  }
  void repeat(Source& source, double pause, RouteLimits& loop) {
    after(pause * 2 * uniform(), [=, this, &source, &loop] {
      if (time_ < end_)
        send(source, loop, [=, this, &source, &loop] { repeat(source, pause, loop); });
    });
  }

  void send(Source& source, RouteLimits& loop, const Task& then) {
    const uint64_t shape =
        (source.first_shape + random_() % source.route.shapes) * 0x9e3779b97f4a7c15 >> 8;
    const bool is_refused = loop.limit_against(shape, clock()) > 0;
    Outcomes::Request& request =
        source.outcomes.requests.emplace_back(time_, is_refused ? 0 : INFINITY, is_refused);
    if (is_refused) return then();
    const auto ticket = std::make_shared<RouteLimits::Ticket>(loop.begin(shape, clock()));
    const auto end = [=, this, &loop, &request](bool was_answered) {
      if (!*ticket) return;
      loop.end(std::exchange(*ticket, {}), clock(), was_answered);
      if (was_answered) request.latency = time_ - request.began;
      then();
    };
    source.route.handler([=] { end(true); });
    if (std::isfinite(source.route.timeout)) after(source.route.timeout, [=] { end(false); });
  }

  std::mt19937_64 random_;
  double time_ = 0;
  double end_ = 0;
  Alarms alarms_{};
  std::deque<RouteLimits> loops_;
  std::deque<Source> sources_;
  std::deque<Task> tasks_;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
};

}  // namespace gyre::serve::simulation
