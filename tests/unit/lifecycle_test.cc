// The Lifecycle in a world of simulated processes and time.

#include "serve/supervisor/lifecycle.h"

#include <gtest/gtest.h>

#include <csignal>
#include <map>
#include <random>

namespace gyre::serve {
namespace {

using enum Phase;
using Process = Lifecycle::Process;
using Outcome = std::shared_ptr<std::string>;  // Empty until the command is done.

class Simulation final : Lifecycle::World {
 public:
  explicit Simulation(const Settings& settings)
      : loops(settings.loops), lifecycle(settings, *this) {
    wait(0);
  }

  void wait(Millis time) {
    for (Millis passed = 0; passed <= time; passed += 10) {
      if (passed > 0) lifecycle.pass_time(10);
      lifecycle.decide();
      for (const int id : std::exchange(doomed_, {})) end(id, 0, SIGKILL);
    }
  }
  void listen(int id, Ports ports = 1) {
    for (int port = 0; port < 4; port++) {
      if (ports & bit_of(port)) lifecycle.on_port_opened(id, port);
    }
    lifecycle.on_ready(id);
    wait(0);
  }
  // The first process, and then those that it lets start.
  void listen_all(Ports ports = 1) {
    for (int round = 0; round < 2; round++) {
      for (const int id : in(kStarting)) listen(id, ports);
    }
  }
  void end(int id, int status, int signal = 0) {
    std::erase(doomed_, id);
    lifecycle.on_end(id, {status, signal, "ended", "last words"});
    lifecycle.decide();
  }
  std::vector<int> in(Phase phase) const {
    std::vector<int> ids;
    for (const Process& process : lifecycle.processes()) {
      if (process.phase == phase) ids.push_back(process.id);
    }
    return ids;
  }
  const Process& process(int id) const {
    return *std::ranges::find(lifecycle.processes(), id, &Process::id);
  }
  template <class... Numbers>
  Outcome ask(auto command, Numbers... numbers) {
    auto outcome = std::make_shared<std::string>();
    (lifecycle.*command)(numbers..., [outcome](const Result<void>& result) {
      EXPECT_EQ(*outcome, "");
      *outcome = result ? "done" : result.error().message;
    });
    lifecycle.decide();
    return outcome;
  }

  int loops;
  int launched = 0;
  int times_started = 0;
  int times_stopping = 0;
  bool clients_wait = false;
  bool cannot_launch = false;
  std::string log;
  std::map<int, Process> published;
  Lifecycle lifecycle;

 private:
  Result<void> launch(const Process& process, int count) override {
    EXPECT_LT(process.loop, count);
    EXPECT_EQ(times_stopping, 0);
    if (cannot_launch) return fail("", "no memory");
    launched++;
    published[process.id] = process;
    return {};
  }
  void publish(const Process& process) override {
    const Process before = std::exchange(published.at(process.id), process);
    EXPECT_GE(process.phase, before.phase);
    EXPECT_EQ(before.allowed & ~process.allowed, 0U);
  }
  void kill(const Process& process) override { doomed_.push_back(process.id); }
  void on_loop_count(int count) override { loops = count; }
  void on_restart(int) override {}
  void on_reload(bool) override {}
  void on_started() override { times_started++; }
  void on_stopping() override { times_stopping++; }
  bool has_waiting_clients() override { return clients_wait; }
  void report(std::string_view, const std::string& text, const Process*) override {
    log += text + "\n";
  }
  std::string name_process(const Process& process) override {
    return "process " + std::to_string(process.id);
  }
  std::string name_port(int port) override { return "port " + std::to_string(port); }

  std::vector<int> doomed_;
};

using Ids = std::vector<int>;

TEST(Lifecycle, TheFirstLoopStartsAloneForAsLongAsItTakes) {
  Simulation server({.loops = 3});
  server.wait(50'000);
  EXPECT_EQ(server.launched, 1);
  server.listen(1);
  EXPECT_EQ(server.in(kStarting), (Ids{2, 3}));
  server.listen(2);
  EXPECT_EQ(server.times_started, 0);
  server.listen(3);
  EXPECT_EQ(server.times_started, 1);
}

TEST(Lifecycle, AProgramThatNeverListensIsNoServerUnlessAFlagSaysSo) {
  Simulation worker({.loops = 2});
  worker.wait(61'000);
  EXPECT_EQ(worker.in(kServing), (Ids{1, 2}));
  const Outcome reload = worker.ask(&Lifecycle::reload);
  worker.wait(3000);
  EXPECT_EQ(*reload, "done");

  Simulation server({.loops = 2, .start_timeout = 2000});
  server.wait(2010);
  EXPECT_EQ(server.lifecycle.outcome(), 1);
  EXPECT_TRUE(server.log.contains("did not start: process 1 did not listen within 2 s"));
}

TEST(Lifecycle, AScriptThatListensAndAtOnceExitsHasFinished) {
  Simulation script({.loops = 2});
  for (const int id : {1, 2}) {
    script.lifecycle.on_port_opened(id, 0);
    script.lifecycle.on_leaving(id, kExiting);
    script.wait(200);
    script.end(id, 0);
  }
  EXPECT_EQ(script.lifecycle.outcome(), 0);
}

TEST(Lifecycle, TheStartTimeoutBoundsARestartButNotAPauseInADebugger) {
  Simulation server({.loops = 1, .start_timeout = 1000});
  server.lifecycle.on_paused(1, true);
  server.wait(5000);
  server.listen(1);
  server.end(1, 1);
  server.wait(1200);
  EXPECT_TRUE(server.log.contains("process 2 did not listen within 1 s: restarting it in 100 ms"));
  EXPECT_EQ(server.in(kStarting), Ids{3});
  EXPECT_EQ(server.lifecycle.wanted_ports(), 1U);
}

TEST(Lifecycle, OnlyAFailureToStartBacksOff) {
  Simulation server({.loops = 1});
  for (int id = 1; id <= 20; id++) {
    ASSERT_EQ(server.in(kStarting), Ids{id});
    server.listen(id);
    server.lifecycle.on_worked(id);
    server.end(id, 1);
  }
  for (const Millis wait : {100, 200, 400, 800, 1600, 3200, 6400, 10'000, 10'000}) {
    server.end(server.launched, 1);
    server.wait(wait - 10);
    ASSERT_EQ(server.in(kStarting), Ids{});
    server.wait(10);
    ASSERT_EQ(server.in(kStarting).size(), 1U);
  }
}

TEST(Lifecycle, AProcessThatIsSlowToExitDoesNotHoldUpItsRestart) {
  Simulation server({.loops = 1});
  server.listen(1);
  server.lifecycle.on_leaving(1, kExiting);
  server.wait(100);
  server.listen(2);
  server.wait(25'000);
  EXPECT_EQ(server.lifecycle.processes().size(), 1U);
  EXPECT_EQ(server.in(kServing), Ids{2});
}

TEST(Lifecycle, NewCodeTakesNoConnectionUntilItHasEveryPort) {
  Simulation server({.loops = 1});
  server.listen(1, 0b011);
  const Outcome reload = server.ask(&Lifecycle::reload);
  server.listen(2, 0b101);
  server.wait(30'000);
  EXPECT_EQ(server.in(kServing), Ids{1});
  EXPECT_EQ(server.process(2).allowed, 0b100U);
  server.listen(2, 0b010);
  server.wait(500);
  EXPECT_EQ(*reload, "done");
  EXPECT_EQ(server.in(kRetiring), Ids{1});
}

TEST(Lifecycle, APortIsGivenUpOnlyByCodeThatIsNotStuck) {
  Simulation server({.loops = 1, .start_timeout = 1000});
  server.listen(1, 0b011);
  const auto reload_with = [&](Ports ports, bool is_settled) {
    const Outcome reload = server.ask(&Lifecycle::reload);
    server.listen(server.launched, ports);
    if (is_settled) server.lifecycle.on_settled(server.launched);
    server.wait(1500);
    for (const int id : server.in(kRetiring)) server.end(id, 0);
    return *reload;
  };
  EXPECT_EQ(reload_with(0b001, false), "process 2 did not listen on port 1 within 1 s");
  EXPECT_EQ(reload_with(0b101, false), "done");
  EXPECT_EQ(reload_with(0b001, true), "done");
  EXPECT_EQ(server.lifecycle.wanted_ports(), 0b001U);
}

TEST(Lifecycle, AFailedReloadChangesNothingAndSaysWhy) {
  Simulation server({.loops = 2});
  server.listen_all();
  const Outcome reload = server.ask(&Lifecycle::reload);
  server.listen(3);
  server.end(4, 1);
  EXPECT_EQ(*reload, "process 4 ended\nlast words");
  EXPECT_EQ(server.in(kServing), (Ids{1, 2}));
  EXPECT_EQ(server.process(3).allowed, 0U);
  server.end(1, 1);
  EXPECT_EQ(server.process(5).generation, 1);
}

TEST(Lifecycle, CommandsTakeTurns) {
  Simulation server({.loops = 1});
  const std::array outcomes{server.ask(&Lifecycle::scale, 3), server.ask(&Lifecycle::replace, 2),
                            server.ask(&Lifecycle::scale, 2), server.ask(&Lifecycle::replace, 2),
                            server.ask(&Lifecycle::scale, 0)};
  for (int round = 0; round < 3; round++) {
    server.listen_all();
    server.wait(500);
  }
  EXPECT_EQ(*outcomes[0] + *outcomes[1] + *outcomes[2], "donedonedone");
  EXPECT_EQ(*outcomes[3], "there is no loop 2: the loops are 0 to 1");
  EXPECT_EQ(*outcomes[4], "there must be from 1 to 128 loops");
  EXPECT_EQ(server.in(kServing), (Ids{1, 2}));
  EXPECT_EQ(server.in(kRetiring), (Ids{3, 4}));
}

TEST(Lifecycle, AStopSeesARestartThroughForClientsThatWait) {
  Simulation server({.loops = 1});
  server.listen(1);
  server.end(1, 1);
  server.clients_wait = true;
  server.lifecycle.stop();
  server.wait(1000);
  EXPECT_EQ(server.times_stopping, 0);
  server.listen(2);
  EXPECT_EQ(server.in(kDraining), Ids{2});
  EXPECT_EQ(server.process(2).allowed, kAllPorts);
  server.end(2, 0);
  EXPECT_EQ(server.lifecycle.outcome(), 0);
}

// Anything may happen to any process at any time.
class Chaos {
 public:
  explicit Chaos(int seed)
      : random_(seed), server_({.loops = 1 + pick(4), .drain = 2000, .start_timeout = 1500}) {
    server_.listen(1, kPorts);
  }

  void disturb() {
    std::map<int, int> serving;
    for (const int id : server_.in(kServing)) serving[id] = server_.process(id).loop;
    const int victim = step();
    server_.wait(Millis{10} * pick(12));
    check(serving, victim);
  }

  // Left in peace, it ends every command and fills every loop.
  void recover() {
    server_.cannot_launch = false;
    for (int round = 0; round < 60 || server_.lifecycle.is_changing(); round++) {
      ASSERT_LT(round, 2000);
      for (const Phase phase : {kStarting, kReady}) {
        for (const int id : server_.in(phase)) server_.listen(id, kPorts);
      }
      server_.wait(200);
    }
    ASSERT_EQ(server_.in(kServing).size(), size_t(server_.loops)) << server_.log;
    for (const Outcome& outcome : outcomes_) ASSERT_NE(*outcome, "");
  }

  void stop() {
    server_.clients_wait = pick(2) == 0;
    server_.lifecycle.stop();
    server_.wait(2020);
    ASSERT_TRUE(server_.lifecycle.outcome()) << server_.log;
    ASSERT_EQ(server_.times_stopping, 1);
    for (const Outcome& outcome : outcomes_) ASSERT_NE(*outcome, "");
  }

 private:
  static constexpr Ports kPorts = 0b11;

  int pick(size_t count) { return static_cast<int>(random_() % count); }

  // Returns the process that it harmed, or 0.
  int step() {
    const auto& all = server_.lifecycle.processes();
    const int id = all.empty() ? 0 : std::next(all.begin(), pick(all.size()))->id;
    server_.cannot_launch = pick(40) == 0;
    const int action = pick(30);
    if (action == 0) outcomes_.push_back(server_.ask(&Lifecycle::reload));
    if (action == 1) outcomes_.push_back(server_.ask(&Lifecycle::scale, pick(6)));
    if (action == 2) outcomes_.push_back(server_.ask(&Lifecycle::replace, pick(4)));
    if (action <= 2 || id == 0) return 0;
    if (action == 3) server_.end(id, 1);
    if (action == 4) server_.lifecycle.on_leaving(id, pick(2) == 0 ? kExiting : kDraining);
    if (action <= 4) return id;
    const Phase phase = server_.process(id).phase;
    if (phase <= kServing) server_.listen(id, action == 5 && phase == kStarting ? 0b01 : kPorts);
    if (phase == kServing) server_.lifecycle.on_worked(id);
    if (phase > kServing && action < 12) server_.end(id, 1);
    return 0;
  }

  void check(const std::map<int, int>& served_before, int victim) {
    std::map<int, int> serving;
    for (const Process& process : server_.lifecycle.processes()) {
      ASSERT_EQ(server_.published.at(process.id).phase, process.phase);
      // Nothing takes a connection of the old code's before it serves.
      if (process.phase < kServing && server_.times_started > 0) {
        ASSERT_EQ(process.allowed & 1, 0U);
      }
      if (process.phase != kServing) continue;
      ASSERT_EQ(process.generation, server_.lifecycle.generation());
      ASSERT_LT(process.loop, server_.loops);
      ASSERT_TRUE(serving.emplace(process.loop, process.id).second);
    }
    // The supervisor never leaves a loop unserved by its own doing.
    for (const auto& [id, loop] : served_before) {
      if (id != victim && loop < server_.loops) {
        ASSERT_TRUE(serving.contains(loop)) << server_.log;
      }
    }
    ASSERT_EQ(server_.lifecycle.wanted_ports() & 1, 1U);
    ASSERT_FALSE(server_.lifecycle.outcome());
  }

  std::minstd_rand random_;
  Simulation server_;
  std::vector<Outcome> outcomes_;
};

TEST(Lifecycle, KeepsItsPromisesThroughSeededChaos) {
  for (int seed = 1; seed <= 60 && !HasFailure(); seed++) {
    SCOPED_TRACE(seed);
    Chaos chaos(seed);
    for (int step = 0; step < 200 && !HasFailure(); step++) chaos.disturb();
    if (seed % 2 == 0) chaos.recover();
    chaos.stop();
  }
}

}  // namespace
}  // namespace gyre::serve
