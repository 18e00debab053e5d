#include "serve/loop/admission.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <vector>

#include "serve/loop/round_watch.h"

namespace gyre::serve {
namespace {

constexpr Millis kLimit = 150;
constexpr Millis kService = 20;  // So the capacity is 50 a second.

struct Traffic {
  std::function<int(Millis)> arriving;  // How many requests come in each millisecond.
  std::function<Millis()> service = [] { return kService; };
  Millis blocked_until = 0;
  Millis length = 10'000;
};

struct Outcome {
  void answer(Millis latency) {
    longest = std::max(longest, latency);
    timely += latency <= 250 ? 1 : 0;
  }
  double share(int count) const { return static_cast<double>(count) / (served + shed); }

  int served = 0;
  int shed = 0;
  int timely = 0;
  Millis longest = 0;
};

// The sentinel sees every request that waits.
Outcome simulate_sentinel(const Traffic& traffic) {
  Admission admission(kLimit);
  Outcome outcome;
  std::vector<Millis> queue;
  Millis busy_from = 0;
  Millis free_at = traffic.blocked_until;
  for (Millis time = 0; time < traffic.length; time++) {
    queue.insert(queue.end(), traffic.arriving(time), time);
    if (time % 4 == 0) {
      const Millis in_callback = time < free_at ? time - busy_from : 0;
      for (size_t late = admission.review(time, queue, outcome.served, in_callback); late-- > 0;) {
        outcome.answer(time - queue.front());
        outcome.shed++;
        queue.erase(queue.begin());
      }
    }
    if (time < free_at || queue.empty()) continue;
    busy_from = time;
    free_at = time + traffic.service();
    outcome.answer(free_at - queue.front());
    outcome.served++;
    queue.erase(queue.begin());
  }
  return outcome;
}

// The sentinel sees only the heartbeat, and the loop refuses a request when it reaches it. The
// requests take turns among the connections, and each round reads those that were ready at its
// start.
Outcome simulate_connections(const Traffic& traffic, size_t connections) {
  RoundWatch watch(kLimit);
  BatchWatch batches;
  Rounds seen;
  Outcome outcome;
  std::vector<std::vector<Millis>> unread(connections);
  std::deque<size_t> ready;
  std::deque<size_t> in_round;
  std::deque<Millis> batch;
  size_t sent = 0;
  uint64_t round = 0;
  uint64_t outgrown_round = UINT64_MAX;
  Millis busy_from = 0;
  Millis free_at = traffic.blocked_until;
  for (Millis time = 0; time < traffic.length; time++) {
    for (int count = traffic.arriving(time); count > 0; count--) {
      const size_t connection = sent++ % connections;
      if (unread[connection].empty()) ready.push_back(connection);
      unread[connection].push_back(time);
    }
    while (time >= free_at && !(batch.empty() && in_round.empty() && ready.empty())) {
      if (batch.empty()) {
        if (in_round.empty()) {
          in_round.swap(ready);
          round++;
        }
        batch.assign_range(std::exchange(unread[in_round.front()], {}));
        in_round.pop_front();
        if (batches.outgrows(round, batch.size())) outgrown_round = round;
      }
      const bool is_late = seen.is_overloaded && seen.estimate_wait(round) > kLimit;
      busy_from = time;
      free_at = is_late ? time : time + traffic.service();
      outcome.answer(free_at - batch.front());
      (is_late ? outcome.shed : outcome.served)++;
      batch.pop_front();
    }
    if (time % 4 == 0) {
      seen = watch.observe(time, round, time >= free_at, time < free_at ? time - busy_from : 0,
                           outgrown_round == round);
    }
  }
  return outcome;
}

Outcome simulate_rounds(const Traffic& traffic) { return simulate_connections(traffic, 1); }

std::function<int(Millis)> poisson(double per_second, std::mt19937& random) {
  return [&random, gaps = std::exponential_distribution(per_second / 1000),
          next = 0.0](Millis time) mutable {
    int count = 0;
    while (next <= static_cast<double>(time)) {
      next += gaps(random);
      count++;
    }
    return count;
  };
}

class Shedding : public testing::TestWithParam<Outcome (*)(const Traffic&)> {};
INSTANTIATE_TEST_SUITE_P(Admission, Shedding, testing::Values(simulate_sentinel, simulate_rounds));

TEST_P(Shedding, ServesBurstsThatWaitFarPastTheLimit) {
  const Outcome outcome =
      GetParam()({[](Millis time) { return (time % 3000 == 0 ? 25 : 0) + (time % 50 == 0); }});
  EXPECT_EQ(outcome.shed, 0);
  EXPECT_GT(outcome.longest, 3 * kLimit);
}

TEST_P(Shedding, KeepsWaitsShortAndTheLoopBusyAtTwiceTheCapacity) {
  const Outcome outcome = GetParam()({[](Millis time) { return time % 10 == 0; }});
  EXPECT_EQ(outcome.served, 500);
  EXPECT_LT(outcome.longest - kService, kLimit + 3 * kService);
}

TEST_P(Shedding, AnswersRandomArrivalsInTimeWhateverTheOverload) {
  std::mt19937 random(1);
  for (const double rate : {75, 100, 100, 100, 100, 100, 200, 500}) {
    const Outcome outcome = GetParam()({poisson(rate, random)});
    EXPECT_GT(outcome.served, 485) << rate;
    EXPECT_GT(outcome.share(outcome.timely), rate == 100 ? 0.97 : 0.88) << rate;
  }
}

TEST_P(Shedding, ShedsASlightOverloadOnceItHasLasted) {
  const Outcome outcome = GetParam()({[](Millis time) { return time % 18 == 0; }});
  EXPECT_EQ(outcome.served, 500);
  EXPECT_GT(outcome.shed, 30);
  EXPECT_LT(outcome.longest - kService, 2 * kLimit);
}

TEST_P(Shedding, ShedsAnOverloadOfSlowHandlers) {
  const Outcome outcome = GetParam()(
      {.arriving = [](Millis time) { return time % 50 == 0; }, .service = [] { return 100; }});
  EXPECT_GE(outcome.served, 98);
  EXPECT_GT(outcome.shed, 90);
}

TEST_P(Shedding, ServesSlowHandlersThatMostlyKeepUp) {
  std::mt19937 random(3);
  const Outcome outcome = GetParam()(
      {.arriving = poisson(3, random), .service = [] { return 200; }, .length = 300'000});
  EXPECT_LT(outcome.share(outcome.shed), 0.03);
}

TEST_P(Shedding, ServesMixedHandlersAtAQuarterOfCapacity) {
  std::mt19937 random(2);
  const std::vector<Millis> lengths{1, 5, 20, 50, 100, 200};
  const std::vector<std::vector<double>> mixes{{70, 15, 10, 3, 0, 2}, {95, 0, 0, 0, 0, 5},
                                               {99, 0, 0, 0, 0, 1},   {1, 1, 1, 1, 1, 1},
                                               {60, 0, 20, 20, 0, 0}, {0, 0, 1, 1, 2, 3}};
  for (const std::vector<double>& weights : mixes) {
    std::discrete_distribution<size_t> pick(weights.begin(), weights.end());
    double mean = 0;
    for (size_t i = 0; i < lengths.size(); i++)
      mean += pick.probabilities()[i] * static_cast<double>(lengths[i]);
    const Outcome outcome = GetParam()({.arriving = poisson(250 / mean, random),
                                        .service = [&] { return lengths[pick(random)]; },
                                        .length = 150'000});
    EXPECT_LT(outcome.share(outcome.shed), 0.001) << mean;
  }
}

TEST(Rounds, ShowAnOverloadSoonOnAnyNumberOfConnections) {
  std::mt19937 random(4);
  for (const size_t connections : {1, 4, 32}) {
    constexpr int kRuns = 20;
    double timely = 0;
    for (int run = 0; run < kRuns; run++) {
      const Outcome outcome =
          simulate_connections({.arriving = poisson(100, random), .length = 2000}, connections);
      timely += outcome.share(outcome.timely) / kRuns;
    }
    EXPECT_GT(timely, 0.97) << connections;
  }
}

TEST(Rounds, ShowAnOverloadThatMakesOneOfThemEndless) {
  const Outcome outcome = simulate_connections({[](Millis time) { return time % 2 == 0; }}, 4);
  EXPECT_LT(outcome.longest, 3000);
}

TEST(Rounds, TakeABurstOnSeveralConnectionsForNoOverload) {
  const auto arriving = [](Millis time) { return (time % 3000 < 25 ? 1 : 0) + (time % 50 == 0); };
  for (const size_t connections : {1, 4, 32})
    EXPECT_EQ(simulate_connections({arriving}, connections).shed, 0) << connections;
}

TEST(Admission, ShedsOnlyTheLateWhileTheLoopIsBlocked) {
  const Outcome outcome = simulate_sentinel(
      {.arriving = [](Millis time) { return time % 100 == 0; }, .blocked_until = 1000});
  EXPECT_EQ(outcome.shed, 9);
  EXPECT_EQ(outcome.served, 91);
}

}  // namespace
}  // namespace gyre::serve
