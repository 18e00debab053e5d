// What the supervisor keeps: the history, blocked stacks, the application's metrics, and output.

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "serve/metrics/application.h"
#include "serve/metrics/blocked_stacks.h"
#include "serve/metrics/history.h"
#include "serve/output/backlog.h"

namespace gyre::serve {
namespace {

TEST(History, KeepsFifteenMinutesOfRates) {
  MetricsHistory history;
  Sums sums;
  for (int64_t second = 1; second <= 2000; second++) {
    sums.requests += 7;
    history.add(second * 1000, sums, {Reading{.connections = 3}});
  }
  const std::string json = history.json(0);
  EXPECT_TRUE(json.contains(R"("samples":[[1101000,[7,0,0,0,0,null,null,null],[[0,0,0,3,0,0]]],)"));
  EXPECT_TRUE(history.json(1'999'000).contains(R"("samples":[[2000000,)"));

  // The clock is set back.
  history.add(1'500'000, sums, {});
  history.add(1'501'000, sums, {});
  EXPECT_TRUE(history.json(1'499'000).ends_with("[[1501000,[0,0,0,0,0,null,null,null],[]]]}"));
}

TEST(History, FindsQuantilesWithinBuckets) {
  EXPECT_TRUE(std::isnan(latency_quantile({}, 0.5)));
  const Latencies latencies{50, 0, 0, 0, 40, 0, 0, 0, 0, 0, 0, 10};
  EXPECT_DOUBLE_EQ(latency_quantile(latencies, 0.25), 2.5);
  EXPECT_DOUBLE_EQ(latency_quantile(latencies, 0.7), 75);
  EXPECT_DOUBLE_EQ(latency_quantile(latencies, 0.99), 10'000);
}

TEST(BlockedStacks, AddsUpAPeriodAndForgetsTheOld) {
  BlockedStacks stacks;
  stacks.add(10, "5\ta\tb\n7\tc\nnonsense\n");
  stacks.add(20, "6\ta\tb\n");
  EXPECT_EQ(stacks.json(0, 20), R"([{"ms":7,"frames":["c"]},{"ms":11,"frames":["a","b"]}])");
  const std::string later = R"([{"ms":6,"frames":["a","b"]}])";
  EXPECT_EQ(stacks.json(11, 20), later);
  stacks.forget_before(11);
  EXPECT_EQ(stacks.json(0, 20), later);
}

TEST(BlockedStacks, StaysBoundedAndKeepsWhatRecurs) {
  BlockedStacks stacks;
  for (int i = 0; i < 2000; i++)
    stacks.add(i, "1\toften\n1\t" + std::to_string(i) + std::string(10'000, 'x'));
  const std::string json = stacks.json(0, 2000);
  EXPECT_LT(json.size(), BlockedStacks::kMostBytes);
  EXPECT_TRUE(json.contains(R"({"ms":2000,"frames":["often"]})"));
}

TEST(ApplicationMetrics, TakesGaugesFromALoopsNewestProcess) {
  ApplicationMetrics metrics;
  metrics.update(1, 0, "# TYPE c counter\nc{b=\"1\",a=\"2\"} 1\ng 1\n");
  metrics.update(2, 0,
                 "# TYPE c counter\r\nc{a=\"2\", b=\"1\",} 2e6 123\r\ng{loop=\"x\"} -Inf\r\n");
  const std::string both =
      "# TYPE c counter\nc{a=\"2\",b=\"1\",loop=\"0\"} 2000001\n"
      "# TYPE g untyped\ng{exported_loop=\"x\",loop=\"0\"} -Inf\n";
  EXPECT_EQ(metrics.text(), both);
  metrics.on_end(1);
  EXPECT_EQ(metrics.text(), both);
  metrics.update(2, 0, "other 1");
  EXPECT_EQ(metrics.text(), "# TYPE other untyped\nother{loop=\"0\"} 1\n");
}

TEST(ApplicationMetrics, LeavesOutWhatWouldFailAScrape) {
  for (const std::string line : {"1a 1", "a", "a x", "a{b=1} 1", R"(a{b="\q"} 1)",
                                 R"(a{b="1",b="2"} 1)", R"(a{b="1 1)", "gyre_loop_up 1"}) {
    ApplicationMetrics metrics;
    EXPECT_EQ(metrics.update(1, 3, line + "\ngood 1\n"), line);
    EXPECT_EQ(metrics.text(), "# TYPE good untyped\ngood{loop=\"3\"} 1\n");
  }
}

TEST(Backlog, GivesBackWhatItTookInOrderAndWithinItsLimits) {
  constexpr Backlog::Limits kLimits{.memory = 50'000, .file = 300'000};
  Backlog backlog(kLimits);
  std::minstd_rand random(1);  // NOLINT(*-random-generator-seed, cert-*): a failure must repeat.
  std::string waiting;
  int refusals = 0;
  for (int step = 0; step < 3000; step++) {
    if (random() % 100 < (step % 600 < 300 ? 92 : 60)) {
      const std::string text = std::to_string(step) + std::string(random() % 20'000, 'x');
      const bool is_taken = backlog.push(text);
      ASSERT_TRUE(is_taken || waiting.size() + text.size() > kLimits.file);
      if (is_taken) waiting += text;
      refusals += is_taken ? 0 : 1;
    } else if (!backlog.empty()) {
      const std::string popped = backlog.pop();
      ASSERT_TRUE(!popped.empty() && waiting.starts_with(popped));
      waiting.erase(0, popped.size());
    }
    ASSERT_EQ(backlog.empty(), waiting.empty());
    ASSERT_LE(waiting.size(), kLimits.memory + kLimits.file);
  }
  EXPECT_GT(refusals, 0);
}

}  // namespace
}  // namespace gyre::serve
