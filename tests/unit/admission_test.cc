#include "serve/loop/admission.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <vector>

namespace gyre::serve {
namespace {

constexpr Millis kLimit = 150;
constexpr Millis kService = 20;  // So the capacity is 50 a second.

struct Outcome {
  int served = 0;
  int shed = 0;
  Millis longest_wait = 0;
};

// Ten simulated seconds. `arriving` says how many requests come in each millisecond.
Outcome simulate(const std::function<int(Millis)>& arriving, Millis blocked_until = 0) {
  Admission admission(kLimit);
  Outcome outcome;
  std::vector<Millis> queue;
  Millis free_at = blocked_until;
  for (Millis time = 0; time < 10'000; time++) {
    queue.insert(queue.end(), arriving(time), time);
    if (time % 4 == 0) {
      const size_t late = admission.review(time, queue, outcome.served);
      queue.erase(queue.begin(), queue.begin() + late);
      outcome.shed += late;
    }
    if (time < free_at || queue.empty()) continue;
    outcome.longest_wait = std::max(outcome.longest_wait, time - queue.front());
    outcome.served++;
    queue.erase(queue.begin());
    free_at = time + kService;
  }
  return outcome;
}

TEST(Admission, ServesBurstsThatWaitFarPastTheLimit) {
  const Outcome outcome =
      simulate([](Millis time) { return (time % 3000 == 0 ? 25 : 0) + (time % 50 == 0); });
  EXPECT_EQ(outcome.shed, 0);
  EXPECT_GT(outcome.longest_wait, 3 * kLimit);
}

TEST(Admission, KeepsWaitsShortAndTheLoopBusyAtTwiceTheCapacity) {
  const Outcome outcome = simulate([](Millis time) { return time % 10 == 0; });
  EXPECT_EQ(outcome.served, 500);
  EXPECT_LT(outcome.longest_wait, kLimit + 3 * kService);
}

TEST(Admission, ShedsASlightOverloadOnceItHasLasted) {
  const Outcome outcome = simulate([](Millis time) { return time % 18 == 0; });
  EXPECT_EQ(outcome.served, 500);
  EXPECT_GT(outcome.shed, 30);
  EXPECT_LT(outcome.longest_wait, 2 * kLimit);
}

TEST(Admission, ShedsOnlyTheLateWhileTheLoopIsBlocked) {
  const Outcome outcome = simulate([](Millis time) { return time % 100 == 0; }, 1000);
  EXPECT_EQ(outcome.shed, 9);
  EXPECT_EQ(outcome.served, 91);
}

}  // namespace
}  // namespace gyre::serve
