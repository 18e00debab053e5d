#include <gtest/gtest.h>

#include "traffic_simulation.h"

namespace gyre::serve::simulation {
namespace {

constexpr double kSecond = 1000;

// 200 queries a second.
Handler database(World& world) { return world.pool(10, world.lognormal(constant(50), 0.3)); }

void expect_sheds_well(const Outcomes& outcomes, double capacity, double from, double to) {
  EXPECT_GT(outcomes.served_within(kSecond, from, to), 0.9 * capacity);
  EXPECT_GT(outcomes.answered_within(kSecond, from, to), 0.97);
}

// The parameter is a seed.
class Limits : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Seeds, Limits, testing::Range(0, 2));

TEST_P(Limits, MeetAnOverloadThatIsThereFromTheFirstRequest) {
  for (const int loops : {1, 2, 8}) {
    SCOPED_TRACE(loops);
    World world(GetParam(), loops);
    const Outcomes& outcomes = world.offer(constant(400), {world.pool(10, constant(50))});
    world.run(10'000);
    expect_sheds_well(outcomes, 200, 0, 10'000);
  }
}

TEST_P(Limits, SettleWhateverTheOverloadAndTheNumberOfLoops) {
  for (const auto& [loops, size, rate] :
       {std::tuple(1, 10, 220), {1, 10, 1500}, {32, 10, 400}, {128, 100, 3000}}) {
    SCOPED_TRACE(rate);
    World world(GetParam(), loops);
    const Outcomes& outcomes =
        world.offer(constant(rate), {world.pool(size, world.exponential(constant(50)))});
    world.run(16'000);
    expect_sheds_well(outcomes, 20 * size, 10'000, 16'000);
  }
}

TEST_P(Limits, ServeClientsThatWaitForTheirAnswers) {
  for (const int loops : {1, 4, 16}) {
    World world(GetParam(), loops);
    const Outcomes& outcomes = world.connect(1000, 500, {database(world)});
    world.run(14'000);
    expect_sheds_well(outcomes, 200, 6000, 14'000);
  }
}

TEST_P(Limits, StartInAllLoopsWhenOneSeesTheQueue) {
  for (const auto& [loops, settled] : {std::pair(32, 6000), {128, 22'000}}) {
    SCOPED_TRACE(loops);
    World world(GetParam(), loops);
    const Outcomes& outcomes = world.offer(constant(400), {database(world)});
    world.run(settled + 5000);
    expect_sheds_well(outcomes, 200, settled, settled + 5000);
  }
}

TEST_P(Limits, MeetATenfoldOverloadInTheFirstSeconds) {
  World world(GetParam());
  const Outcomes& outcomes = world.offer(constant(2000), {database(world)});
  world.run(10'000);
  EXPECT_GT(outcomes.answered_within(kSecond, 0, 10'000), 0.97);
  expect_sheds_well(outcomes, 200, 4000, 10'000);
}

TEST_P(Limits, RefuseWhileADependencyAnswersNothingOrNearly) {
  const auto is_out = [](double time) { return std::fmod(time, 30'000) > 15'000; };
  const auto rest = [](double time) { return 30'020 - std::fmod(time, 30'000); };
  World world(GetParam());
  const Curve locked = [&](double time) { return is_out(time) ? rest(time) : 50; };
  const Curve lost = [&](double time) { return is_out(time) ? 1e6 : 20; };
  const Curve cached = [&](double time) { return world.uniform() < 0.05 ? 1 : locked(time); };
  const std::array all{&world.offer(constant(50), {world.pool(10, locked)}),
                       &world.offer(constant(50), {world.pool(10, locked), 1, 2000}),
                       &world.offer(constant(50), {world.delay(lost)}),
                       &world.offer(constant(50), {world.delay(cached)})};
  const Outcomes& files = world.offer(constant(20), {world.delay(constant(1))});
  world.run(65'000);
  for (const Outcomes* outcomes : all) {
    for (const double start : {0, 30'000}) {
      EXPECT_EQ(outcomes->refused(start + 2000, start + 17'000), 0);
      EXPECT_GT(outcomes->refused(start + 19'000, start + 30'000), 0.9);
    }
    EXPECT_EQ(outcomes->refused(62'000), 0);
  }
  EXPECT_EQ(files.refused(), 0);
}

TEST_P(Limits, RefuseNoLongPollThoughItOftenAnswersAtOnce) {
  for (const double at_once : {0.1, 0.25, 0.9}) {
    SCOPED_TRACE(at_once);
    World world(GetParam());
    const Handler poll = world.delay([&](double) { return world.uniform() < at_once ? 1 : 9000; });
    // A channel that is busy for a long time, and then falls silent.
    const Handler channel = world.delay([](double time) { return time < 8000 ? 100 : 9000; });
    const std::array all{&world.offer(constant(100), {poll}), &world.connect(100, 20, {poll}),
                         &world.connect(100, 200, {channel}),
                         &world.connect(100, 200, {channel, 1, 3000})};
    world.run(25'000);
    for (const Outcomes* outcomes : all) EXPECT_EQ(outcomes->refused(), 0);
  }
}

TEST_P(Limits, LetGoOfADependencyThatStopsAndIsThenSlowForGood) {
  World world(GetParam());
  const Outcomes& outcomes =
      world.offer(constant(50), {world.delay(through({{5000, 50}, {5001, 10'000}}))});
  world.run(50'000);
  EXPECT_EQ(outcomes.refused(17'000), 0);
}

TEST_P(Limits, LetGoOfADependencyThatTurnsSlowWhileLimited) {
  World world(GetParam());
  Handler dependency = database(world);
  world.delay(constant(6000))([&] { dependency = world.delay(constant(2000)); });
  const Outcomes& outcomes =
      world.offer(constant(400), {[&](const Task& done) { dependency(done); }});
  world.run(32'000);
  EXPECT_EQ(outcomes.refused(28'000), 0);
}

TEST_P(Limits, WorkWhenClientsGiveUpAndTheirQueriesGoOn) {
  World world(GetParam());
  const Outcomes& outcomes = world.offer(constant(600), {database(world), 1, 700});
  world.run(12'000);
  expect_sheds_well(outcomes, 200, 4000, 12'000);
}

TEST_P(Limits, FollowACapacityThatFallsAndRises) {
  World world(GetParam());
  const Curve query = through({{5000, 25}, {15'000, 200}, {25'000, 200}, {35'000, 25}});
  const Outcomes& outcomes = world.offer(constant(250), {world.pool(10, query)});
  world.run(40'000);
  EXPECT_EQ(outcomes.refused(0, 5000), 0);
  EXPECT_GT(outcomes.answered_within(kSecond, 0, 40'000), 0.97);
  expect_sheds_well(outcomes, 50, 15'000, 25'000);
  EXPECT_EQ(outcomes.refused(36'000), 0);
}

TEST_P(Limits, LetGoWhenTheOverloadEnds) {
  World world(GetParam());
  const Outcomes& outcomes = world.offer(through({{6000, 400}, {6001, 120}}), {database(world)});
  world.run(12'000);
  EXPECT_GT(outcomes.refused(0, 6000), 0.4);
  EXPECT_EQ(outcomes.refused(7000), 0);
}

TEST_P(Limits, FindAQueueThatAnyNumberOfRoutesShare) {
  for (const uint64_t shapes : {5, 30, 300, 1'000'000}) {
    SCOPED_TRACE(shapes);
    World world(GetParam());
    const Outcomes& outcomes = world.offer(constant(400), {database(world), shapes});
    world.run(10'000);
    expect_sheds_well(outcomes, 200, 2000, 10'000);
  }
}

TEST_P(Limits, FindAQueueBehindACacheOrSeveralQueries) {
  World world(GetParam());
  const Handler behind_cache = database(world);
  const Handler cache = world.delay(constant(2));
  const Outcomes& cached = world.offer(constant(800), {[&](const Task& done) {
                                         (world.uniform() < 0.5 ? cache : behind_cache)(done);
                                       }});
  const Handler pool = world.pool(15, constant(25));
  const std::function<void(int, const Task&)> ask = [&](int times, const Task& done) {
    times == 0 ? done() : pool([&ask, times, done] { ask(times - 1, done); });
  };
  const Outcomes& chatty = world.offer(constant(400), {[&](const Task& done) {
                                         ask(1 + static_cast<int>(world.uniform() * 5), done);
                                       }});
  world.run(20'000);
  expect_sheds_well(cached, 400, 0, 20'000);
  // These latencies vary so much that the trend takes seconds to show. The queue must then drain.
  expect_sheds_well(chatty, 200, 12'000, 20'000);
}

TEST_P(Limits, KeepToTheRoutesThatWait) {
  World world(GetParam());
  const Outcomes& queries = world.offer(constant(400), {database(world)});
  const Outcomes& mails = world.offer(constant(40), {world.pool(2, constant(100))});
  const Outcomes& files = world.offer(constant(200), {world.delay(constant(1)), 10});
  const Outcomes& slow = world.offer(constant(50), {world.delay(constant(2000))});
  const Outcomes& polls =
      world.offer(constant(20), {world.delay(world.exponential(constant(3000)))});
  world.run(15'000);
  expect_sheds_well(queries, 200, 5000, 15'000);
  expect_sheds_well(mails, 20, 5000, 15'000);
  for (const Outcomes* others : {&files, &slow, &polls}) EXPECT_EQ(others->refused(), 0);
}

TEST_P(Limits, RefuseNothingThatIsSlowButSteadyOrBecomesSlower) {
  for (const double spread : {0.002, 0.3, 1.0}) {
    SCOPED_TRACE(spread);
    World world(GetParam());
    const auto offer = [&](const Curve& rate, const Curve& latency, uint64_t shapes = 1) {
      return &world.offer(rate, {world.delay(world.lognormal(latency, spread)), shapes});
    };
    const Curve step = through({{10'000, 50}, {10'001, 2000}});
    const std::array all{offer(constant(2), constant(2000)),
                         offer(constant(50), constant(10'000)),
                         offer(through({{0, 5}, {30'000, 200}}), constant(2000)),
                         offer(constant(30), constant(700), 40),
                         offer(constant(5), step),
                         offer(constant(100), step)};
    world.run(30'000);
    for (const Outcomes* outcomes : all) EXPECT_EQ(outcomes->refused(), 0);
  }
}

TEST_P(Limits, TakeNoSuddenSlowingForAQueueInAnyLoop) {
  for (int seed = GetParam() * 15; seed < GetParam() * 15 + 15; seed++) {
    World world(seed, 8);
    const Curve step = through({{4000, 50}, {4001, 2000}});
    const Outcomes& outcomes =
        world.offer(constant(100), {world.delay(world.lognormal(step, 0.002))});
    world.run(8000);
    EXPECT_EQ(outcomes.refused(), 0) << seed;
  }
}

TEST_P(Limits, RefuseNothingOfBurstsOrOfABusyPool) {
  World world(GetParam());
  const Outcomes& bursts = world.burst(3000, 150, {database(world)});
  const Outcomes& busy =
      world.offer(constant(160), {world.pool(10, world.exponential(constant(50)))});
  world.run(30'000);
  EXPECT_EQ(bursts.refused(), 0);
  EXPECT_EQ(busy.refused(), 0);
}

// It looks like a growing queue until a cut has failed to help.
TEST_P(Limits, GiveUpOnADependencyThatSlowsSteadily) {
  World world(GetParam());
  const Outcomes& outcomes =
      world.offer(constant(200), {world.delay(through({{2000, 50}, {12'000, 1000}}))});
  world.run(30'000);
  EXPECT_LT(outcomes.refused(), 0.04);
  EXPECT_EQ(outcomes.refused(13'000), 0);
}

}  // namespace
}  // namespace gyre::serve::simulation
