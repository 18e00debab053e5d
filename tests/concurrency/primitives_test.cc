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

// The supervisor lets the process serve, while its loop and its sentinel both end it.
TEST(ProcessRecord, OnlyOneOfTwoRacingDismissalsWinsAndNothingUndoesIt) {
  constexpr size_t kRaces = 500;
  const auto table = *serve::LoopTable::create(1);
  for (size_t i = 0; i < kRaces; i++) ASSERT_NE(table->occupy(0), nullptr);
  const std::span<ProcessRecord> processes = table->processes();
  std::array<bool, kRaces> by_loop{};
  std::array<bool, kRaces> by_sentinel{};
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
        race([&](size_t i) { processes[i].enter(Phase::kServing); }),
        race([&](size_t i) { by_loop[i] = processes[i].enter(Phase::kExiting); }),
        race([&](size_t i) { by_sentinel[i] = processes[i].enter(Phase::kExiting); })};
  }
  for (size_t i = 0; i < kRaces; i++) {
    ASSERT_NE(by_loop[i], by_sentinel[i]);
    ASSERT_EQ(processes[i].phase(), Phase::kExiting);
  }
}

}  // namespace
}  // namespace gyre::serve
