// The Recycler and the Lifecycle, over simulated processes whose heaps are collected as V8's are.

#include "serve/supervisor/recycler.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <csignal>
#include <functional>
#include <random>

#include "serve/supervisor/lifecycle.h"

namespace gyre::serve {
namespace {

using enum Phase;
using Process = Lifecycle::Process;

constexpr double kMegabyte = 1 << 20;
constexpr Millis kStep = 100;
constexpr Millis kMinute = 60'000;
constexpr double kRuntime = 20;     // What a process has besides its heap and its Buffers.
constexpr double kSharedCode = 40;  // Resident, but not its own.

// Sizes are in megabytes, and rates in megabytes a second for each loop.
struct Scenario {
  int loops = 2;
  double heap_limit = 512;
  double threshold = 0;
  double container = 1 << 20;
  Millis start = 200;
  Millis drain = 300;
  bool is_server = true;
  double first_heap = 10;
  double heap_leak = 0;
  double buffer_leak = 0;
  double most_leaked = 1e9;  // A bounded cache.
  Millis leak_from = 0;      // Since the server started.
  Millis leak_every = kStep;
  bool leaks_while_draining = false;
  double garbage = 0;
  double in_flight = 0;  // Up to this much more is alive at any one collection.
  unsigned seed = 1;
};

class Simulation final : Lifecycle::World, Recycler::World {
 public:
  explicit Simulation(const Scenario& given)
      : scenario(given),
        lifecycle({.loops = given.loops, .wait_ready = true}, *this),
        recycler_(given.threshold * kMegabyte, given.container * kMegabyte, *this),
        random_(given.seed) {}

  Simulation& run(Millis duration) {
    for (const Millis end = time_ + duration; time_ < end; time_ += kStep) {
      lifecycle.pass_time(kStep);
      std::vector<Recycler::Usage> all;
      std::vector<int> ended;
      double total = 0;
      for (const Process& process : lifecycle.processes()) {
        if (!advance(process)) ended.push_back(process.id);
        all.push_back(usage_of(process));
        total += all.back().own / kMegabyte;
        most_resident = std::max(most_resident, all.back().resident / kMegabyte);
      }
      most_total = std::max(most_total, total);
      recycler_.review(time_, all);
      for (const int id : ended) lifecycle.on_end(id, {.signal = SIGKILL});
      lifecycle.decide();
    }
    return *this;
  }

  Scenario scenario;
  Lifecycle lifecycle;
  bool starts_fail = false;
  int attempts = 0;
  int recycles = 0;
  int crashes = 0;
  int collections = 0;  // Those that were asked for.
  int drains_cut = 0;
  double most_resident = 0;
  double most_total = 0;
  std::string log;

 private:
  struct Memory {
    double heap() const { return kept + garbage; }

    Millis start = 0;
    double kept = 0;
    double garbage = 0;
    double buffers = 0;
    double leaked = 0;
    double live = 0;
    double next_collection = 32;
    std::optional<Millis> collection_ends;
    std::optional<Millis> drain_ends;
    bool is_shrinking = false;
    bool was_killed = false;
  };

  double around(double value) { return value * std::uniform_real_distribution(0.8, 1.2)(random_); }

  // Returns whether it is still running.
  bool advance(const Process& process) {
    Memory& memory = memories_.at(process.id);
    if (process.phase == kStarting && process.age >= memory.start) {
      if (starts_fail) return false;
      if (scenario.is_server) lifecycle.on_port_opened(process.id, 0);
      lifecycle.on_ready(process.id);
    }
    if (process.phase > kServing && !memory.drain_ends) memory.drain_ends = time_ + scenario.drain;
    if (process.phase == kServing || (memory.drain_ends && scenario.leaks_while_draining)) {
      allocate(memory);
    }
    if (memory.heap() >= memory.next_collection) begin_collection(memory);
    if (memory.collection_ends <= time_ && memory.collection_ends) end_collection(process.id);
    const bool is_exhausted = memory.kept >= 0.95 * scenario.heap_limit;
    crashes += is_exhausted && !memory.drain_ends;
    return !is_exhausted && !memory.was_killed && time_ < memory.drain_ends.value_or(time_ + 1);
  }

  void allocate(Memory& memory) {
    memory.garbage += around(scenario.garbage * kStep / 1000);
    if (time_ < scenario.leak_from || time_ % scenario.leak_every != 0) return;
    if (memory.leaked >= scenario.most_leaked) return;
    const double seconds = around(static_cast<double>(scenario.leak_every) / 1000);
    memory.kept += scenario.heap_leak * seconds;
    memory.buffers += scenario.buffer_leak * seconds;
    memory.leaked += (scenario.heap_leak + scenario.buffer_leak) * seconds;
  }

  // Marking takes a millisecond for each megabyte.
  void begin_collection(Memory& memory) const {
    if (!memory.collection_ends) memory.collection_ends = time_ + static_cast<Millis>(memory.kept);
  }

  void end_collection(int id) {
    Memory& memory = memories_.at(id);
    memory.collection_ends.reset();
    memory.garbage = std::uniform_real_distribution(0.0, scenario.in_flight + 0.01)(random_);
    memory.live = memory.heap();
    memory.next_collection = std::min(4 * memory.live, (memory.live + scenario.heap_limit) / 2);
    if (std::exchange(memory.is_shrinking, false)) recycler_.on_shrunk(id);
  }

  Recycler::Usage usage_of(const Process& process) const {
    const Memory& memory = memories_.at(process.id);
    const double own = kRuntime + memory.heap() + memory.buffers;
    return {.id = process.id,
            .phase = process.phase,
            .age = process.age,
            .is_server = process.ports != 0,
            .heap_limit = scenario.heap_limit * kMegabyte,
            .heap = memory.heap() * kMegabyte,
            .live_heap = memory.live * kMegabyte,
            .resident = (own + kSharedCode) * kMegabyte,
            .own = own * kMegabyte};
  }

  const Process& find(int id) const {
    return *std::ranges::find(lifecycle.processes(), id, &Process::id);
  }

  // Recycler::World
  void collect(int id) override {
    collections++;
    begin_collection(memories_.at(id));
  }
  void shrink(int id) override {
    collect(id);
    memories_.at(id).is_shrinking = true;
  }
  bool may_replace() override { return lifecycle.is_free(); }
  void replace(int id, const std::string& text) override {
    EXPECT_EQ(find(id).phase, kServing);
    EXPECT_FALSE(std::ranges::contains(lifecycle.processes(), true, &Process::is_candidate));
    attempts++;
    log += text + "\n";
    lifecycle.replace(find(id).loop, [this](const Result<void>& outcome) {
      recycles += outcome.has_value();
      recycler_.on_replaced(outcome.has_value());
    });
  }
  void cut_short(int id, const std::string&) override {
    EXPECT_GT(find(id).phase, kServing);
    drains_cut++;
    memories_.at(id).was_killed = true;
  }
  void warn(int, const std::string& text) override { log += text + "\n"; }

  // Lifecycle::World
  Result<void> launch(const Process& process, int) override {
    memories_[process.id] = {
        .start = static_cast<Millis>(around(static_cast<double>(scenario.start))),
        .kept = scenario.first_heap};
    return {};
  }
  void kill(const Process& process) override { memories_.at(process.id).was_killed = true; }
  void publish(const Process&) override {}
  void on_loop_count(int) override {}
  void on_restart(int) override {}
  void on_reload(bool) override {}
  void on_started() override {}
  void on_stopping() override {}
  bool has_waiting_clients() override { return false; }
  void report(std::string_view, const std::string&, const Process*) override {}
  std::string name_process(const Process&) override { return {}; }
  std::string name_port(int) override { return {}; }

  Recycler recycler_;
  std::mt19937 random_;
  std::map<int, Memory> memories_;
  Millis time_ = 0;
};

void for_each_seed(Scenario scenario, Millis duration,
                   const std::function<void(const Simulation&)>& check) {
  for (scenario.seed = 1; scenario.seed <= (scenario.loops > 8 ? 1U : 3U); scenario.seed++) {
    SCOPED_TRACE(testing::Message() << scenario.loops << " loops, seed " << scenario.seed);
    check(Simulation(scenario).run(duration));
  }
}

void expect_left_alone(const Simulation& server) {
  EXPECT_EQ(server.log, "");
  EXPECT_EQ(server.crashes, 0);
}

// It recycles in time, and no more often than if each process used a third of its heap.
void expect_heaps_kept(const Scenario& scenario, Millis duration) {
  const double leaked = scenario.heap_leak * scenario.loops * static_cast<double>(duration) / 1000;
  for_each_seed(scenario, scenario.leak_from + duration, [&](const Simulation& server) {
    EXPECT_EQ(server.crashes, 0) << server.log;
    EXPECT_GE(server.recycles, scenario.loops);
    EXPECT_LE(server.recycles, leaked / (scenario.heap_limit / 3));
  });
}

TEST(Recycler, LoopsThatLeakTogetherTakeTurnsInTime) {
  for (const int loops : {1, 2, 3, 8}) {
    expect_heaps_kept({.loops = loops, .heap_leak = 32.0 / loops}, 2 * kMinute);
  }
  for (const int loops : {32, 128}) {
    expect_heaps_kept({.loops = loops, .heap_limit = 256, .heap_leak = 128.0 / loops},
                      loops * 2200);
  }
}

TEST(Recycler, ASlowStartBeginsSooner) {
  for (const int loops : {1, 2, 8, 32}) {
    expect_heaps_kept({.loops = loops, .start = 4000, .first_heap = 60, .heap_leak = 32.0 / loops},
                      2 * kMinute + loops * 16'000);
  }
}

TEST(Recycler, LeaksOfEveryKindAreCaught) {
  expect_heaps_kept({.heap_limit = 128, .heap_leak = 16}, kMinute);
  expect_heaps_kept({.heap_limit = 4096, .heap_leak = 16, .garbage = 20}, 10 * kMinute);
  expect_heaps_kept({.heap_leak = 32, .leak_every = 1000, .leaks_while_draining = true}, kMinute);
  expect_heaps_kept({.heap_leak = 16, .leak_from = 2 * kMinute, .garbage = 30}, kMinute);
  expect_heaps_kept({.loops = 8, .start = 2000, .heap_leak = 4, .leak_from = kMinute}, 3 * kMinute);
  expect_heaps_kept({.heap_leak = 0.3, .garbage = 10, .in_flight = 20}, 30 * kMinute);
}

TEST(Recycler, ASmallHealthyServerIsNeverDisturbed) {
  const Scenario healthy{.heap_limit = 4096, .threshold = 1024, .first_heap = 50, .garbage = 40};
  for_each_seed(healthy, 2 * kMinute, [](const Simulation& server) {
    expect_left_alone(server);
    EXPECT_EQ(server.collections, 0);
  });
}

TEST(Recycler, ALargeSteadyHeapAndItsGarbageAreNoLeak) {
  for (const double first_heap : {100, 300, 400, 440}) {
    SCOPED_TRACE(first_heap);
    const Scenario steady{.first_heap = first_heap, .garbage = 30, .in_flight = 15};
    for_each_seed(steady, 5 * kMinute, expect_left_alone);
  }
}

TEST(Recycler, ACacheThatFillsAndStopsIsNoLeak) {
  for (const int loops : {1, 2, 8}) {
    const Scenario cache{.loops = loops, .heap_leak = 8, .most_leaked = 300, .garbage = 10};
    for_each_seed(cache, 3 * kMinute, expect_left_alone);
  }
}

TEST(Recycler, AProgramThatIsNoServerIsRecycledOnlyByTheFlag) {
  EXPECT_EQ(Simulation({.is_server = false, .heap_leak = 16}).run(kMinute).attempts, 0);
  EXPECT_GT(
      Simulation({.threshold = 200, .is_server = false, .heap_leak = 8}).run(kMinute).recycles, 0);
}

TEST(Recycler, TheThresholdCountsWhatIsNotHeap) {
  for (const double rate : {0.5, 4.0, 32.0}) {
    SCOPED_TRACE(rate);
    for_each_seed({.threshold = 300, .buffer_leak = rate}, 9 * kMinute,
                  [&](const Simulation& server) {
                    EXPECT_GE(server.recycles, 2);
                    EXPECT_GE(server.most_resident, 300);
                    EXPECT_LE(server.most_resident, 300 + rate * 5);
                  });
  }
}

TEST(Recycler, AProgramThatIsSimplyOverTheThresholdIsLeftAlone) {
  const Scenario from_the_start{.threshold = 100, .first_heap = 150};
  const Scenario warming_up{.threshold = 130, .first_heap = 60, .heap_leak = 2, .most_leaked = 40};
  const Scenario loading_later{
      .threshold = 100, .buffer_leak = 3000, .most_leaked = 1, .leak_from = 10'000};
  const Scenario with_garbage{.threshold = 200, .first_heap = 80, .garbage = 40};
  for (const Scenario& scenario : {from_the_start, warming_up, loading_later, with_garbage}) {
    for_each_seed(scenario, 3 * kMinute, [](const Simulation& server) {
      expect_left_alone(server);
      EXPECT_LE(server.collections, 40);
    });
  }
  Simulation leaking({.threshold = 100, .first_heap = 150, .buffer_leak = 2});
  EXPECT_EQ(leaking.run(90'000).recycles, 2);
}

TEST(Recycler, BuffersAreKeptWithinTheContainer) {
  for (const int loops : {1, 2, 8, 32}) {
    const Scenario leak{.loops = loops,
                        .container = 1024.0 + loops * 128,
                        .start = 2000,
                        .buffer_leak = 32.0 / loops,
                        .garbage = 1};
    for_each_seed(leak, 4 * kMinute, [&](const Simulation& server) {
      EXPECT_GT(server.recycles, 0);
      EXPECT_LT(server.most_total, 0.95 * leak.container);
      EXPECT_EQ(server.drains_cut, 0);
    });
  }
}

TEST(Recycler, ADrainIsCutShortBeforeTheContainerIsFull) {
  const Scenario leak{
      .container = 1024, .drain = 20'000, .buffer_leak = 16, .leaks_while_draining = true};
  for_each_seed(leak, 3 * kMinute, [](const Simulation& server) {
    EXPECT_GT(server.drains_cut, 0);
    EXPECT_LT(server.most_total, 1024);
  });
}

TEST(Recycler, AContainerThatIsFullButSteadyIsLeftAlone) {
  const Scenario steady{
      .loops = 4, .container = 1024, .first_heap = 150, .buffer_leak = 2, .most_leaked = 60};
  for_each_seed(steady, 3 * kMinute, expect_left_alone);
}

TEST(Recycler, NoProcessIsStartedForWhichThereIsNoRoom) {
  Simulation server({.loops = 1, .container = 600, .first_heap = 300, .heap_leak = 4});
  server.run(40'000);
  EXPECT_EQ(server.attempts, 0);
  EXPECT_TRUE(server.log.starts_with("cannot be recycled, as there is no room")) << server.log;
  EXPECT_EQ(std::ranges::count(server.log, '\n'), 1);
}

TEST(Recycler, AReplacementThatFailsIsTriedEverLessOften) {
  Simulation server({.loops = 1, .threshold = 200, .buffer_leak = 10});
  server.run(1000).starts_fail = true;
  server.run(2 * kMinute);
  EXPECT_EQ(server.attempts, 7);
  server.starts_fail = false;
  EXPECT_GT(server.run(kMinute).recycles, 0);
}

TEST(Recycler, ItTakesTurnsWithReloadsScalingsAndTheDrain) {
  for (unsigned seed = 1; seed <= 10; seed++) {
    Simulation server({.start = 1000, .heap_leak = 8, .seed = seed});
    std::mt19937 random(seed);
    int unfinished = 0;
    for (int change = 0; change < 10; change++) {
      server.run(static_cast<Millis>(random() % 600) * kStep);
      unfinished++;
      const auto done = [&](const Result<void>& outcome) { unfinished -= outcome.has_value(); };
      if (random() % 3 == 0) {
        server.lifecycle.reload(done);
      } else {
        server.lifecycle.scale(1 + static_cast<int>(random() % 4), done);
      }
    }
    server.run(kMinute).lifecycle.stop();
    const int attempts = server.attempts;
    EXPECT_TRUE(server.run(5000).lifecycle.outcome());
    EXPECT_EQ(server.attempts, attempts);
    EXPECT_GT(server.recycles, 0);
    EXPECT_EQ(server.crashes, 0) << seed;
    EXPECT_EQ(unfinished, 0);
  }
}

}  // namespace
}  // namespace gyre::serve
