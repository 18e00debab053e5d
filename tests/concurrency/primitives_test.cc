// Built with ThreadSanitizer, which also turns ThreadAffinity on.

#include <gtest/gtest.h>

#include <barrier>
#include <thread>

#include "base/guarded.h"
#include "base/thread_affinity.h"
#include "serve/loop_table.h"

namespace gyre::serve {
namespace {

TEST(Guarded, LosesNothingThatIsAddedWhileAnotherThreadTakes) {
  constexpr size_t kEach = 5000;
  Guarded<std::vector<int>> values;
  const auto add = [&] {
    for (size_t count = 0; count < kEach; count++) values.lock()->push_back(1);
  };
  size_t taken = 0;
  {
    const std::jthread first(add);
    const std::jthread second(add);
    while (taken < kEach) taken += values.take().size();
  }
  EXPECT_EQ(taken + values.take().size(), 2 * kEach);
}

TEST(ThreadAffinityDeathTest, AbortsOnASecondThread) {
  const ThreadAffinity affinity;
  affinity.check();
  affinity.check();
  EXPECT_DEATH(std::jthread([&] { affinity.check(); }), "is_on_its_own_thread");
}

// The sentinel finds that the process serves, while the supervisor and the loop both end it.
TEST(ProcessRecord, OnlyOneOfTwoRacingDismissalsWinsAndNothingUndoesIt) {
  constexpr size_t kRaces = 500;
  std::array<ProcessRecord, kRaces> processes{};
  std::array<bool, kRaces> retired{};
  std::array<bool, kRaces> drained{};
  for (ProcessRecord& process : processes) process.occupy();
  std::barrier start(3);
  const auto race = [&](auto change) {
    return std::jthread([&start, change] {
      for (size_t i = 0; i < kRaces; i++) {
        start.arrive_and_wait();
        change(i);
      }
    });
  };
  {
    const std::array threads{
        race([&](size_t i) { processes[i].begin_serving(); }),
        race([&](size_t i) { retired[i] = processes[i].begin_leaving(Phase::kRetiring); }),
        race([&](size_t i) { drained[i] = processes[i].begin_leaving(Phase::kDraining); })};
  }
  for (size_t i = 0; i < kRaces; i++) {
    ASSERT_NE(retired[i], drained[i]);
    ASSERT_EQ(processes[i].phase(), retired[i] ? Phase::kRetiring : Phase::kDraining);
  }
}

}  // namespace
}  // namespace gyre::serve
