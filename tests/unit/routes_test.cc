#include <gtest/gtest.h>

#include <algorithm>
#include <format>
#include <functional>
#include <map>
#include <memory>
#include <random>
#include <set>
#include <thread>

#include "serve/routes/bulkhead.h"
#include "serve/routes/first_blocks.h"
#include "serve/routes/learner.h"
#include "serve/words.h"

namespace gyre::serve {
namespace {

RouteShape shape(std::string_view request) {
  const std::string_view method = take_until(request, ' ');
  return shape_of(method, request);
}

TEST(RouteShape, FoldsIdsAndNothingElse) {
  const uint64_t report = shape("GET /customers/1/report").hash();
  for (const char* same :
       {"GET /customers/982341/report", "GET /Customers/7/report/?page=2",
        "GET //customers/7/report", "GET /customers/0b7e4f3a-9c1d-4e2b-8a6f-5d3c2b1a0f9e/report",
        "GET /customers/507f1f77bcf86cd799439011/report",
        "GET /customers/cus_NffrFeUfNV2Hib4/report", "GET /customers/a%40example.com/report",
        "GET http://user:secret@host/customers/3/report"})
    EXPECT_EQ(shape(same).hash(), report) << same;
  for (const char* other :
       {"POST /customers/1/report", "GET /customers/1", "GET /customers/all/report",
        "GET /customers/1/reports", "GET /customers/1/report/2", "GET /"})
    EXPECT_NE(shape(other).hash(), report) << other;
  for (const char* name : {"v1", "v2", "oauth2", "s3", "sha256", "ec2"})
    EXPECT_EQ(shape(std::format("GET /{}", name)).ids, 0) << name;
}

TEST(RouteShape, IsReadOnlyFromAWholePath) {
  EXPECT_EQ(shape_of_request("\r\nGET /a/1 HTTP/1.1\r\n")->hash(), shape("GET /a/2").hash());
  EXPECT_EQ(shape_of_request("GET /a/1?long=quer")->hash(), shape("GET /a/2").hash());
  for (const char* part : {"", "\r\n", "GET", "GET /a/1"}) EXPECT_FALSE(shape_of_request(part));
}

TEST(RoutePattern, MatchesAsItsFlagSays) {
  const auto matches = [](std::string_view pattern, std::string_view request) {
    return parse_route_pattern(pattern).value().matches(shape(request));
  };
  EXPECT_TRUE(matches("/users/:name/report", "POST /users/ann/report"));
  EXPECT_TRUE(matches("/users/*/report", "GET /users/12/report?x"));
  EXPECT_FALSE(matches("/users/*/report", "GET /users/12/report/more"));
  EXPECT_TRUE(matches("/exports/*", "GET /exports/a/b/c"));
  EXPECT_FALSE(matches("/exports/*", "GET /exports"));
  EXPECT_TRUE(matches("post /graphql", "POST /graphql"));
  EXPECT_FALSE(matches("POST /graphql", "GET /graphql"));
  EXPECT_TRUE(matches("/years/2024", "GET /years/2024"));
  EXPECT_FALSE(matches("/years/2024", "GET /years/2025"));
  for (const char* bad : {"", "report", "GET report", "/a?b", "/a b", "G3T /a", "/a*", "/*.pdf",
                          "/a/{id}", "/a/[id]", "/1/2/3/4/5/6/7/8/9/10/11/12"})
    EXPECT_FALSE(parse_route_pattern(bad)) << bad;
}

TEST(RouteBoard, NeverGivesAHalfWrittenList) {
  const auto board = std::make_unique<RouteBoard>();
  const std::jthread writer([&](const std::stop_token& stop) {
    for (RouteList list; !stop.stop_requested(); std::this_thread::yield()) {
      list.patterns.front().shape.parts[0] = static_cast<uint32_t>(++list.confined);
      board->publish(list);
    }
  });
  RouteList copy;
  for (uint32_t version = 0; copy.confined < 200; std::this_thread::yield()) {
    board->refresh(copy, version);
    ASSERT_EQ(copy.patterns.front().shape.parts[0], static_cast<uint32_t>(copy.confined));
  }
}

class BlameTest : public testing::Test {
 protected:
  // Runs a callback on, from where it was, in the context of `suspect`.
  void run(Millis duration, const Blame::Suspect& suspect) {
    for (const Millis end = running + duration; running < end;) {
      running += 4;
      if (blame.observe(beat, running)) blame.on_sample(beat, suspect);
    }
  }
  void end_callback() {
    blame.settle();
    blame.observe(++beat, running = 0);
  }
  Millis charged(std::string_view request) const {
    Millis total = 0;
    for (const Block& block : blocks) total += block.request == request ? block.duration : 0;
    return total;
  }

  std::vector<Block> blocks;
  Blame blame{[this](const Block& block) { blocks.push_back(block); }};
  uint64_t beat = 1;
  Millis running = 0;
};

TEST_F(BlameTest, SharesOneCallbackAmongItsRequests) {
  run(8, {1, "GET /quick", false});
  run(200, {2, "GET /report", false});
  run(100, {3, "GET /export", false});
  for (int request = 4; request < 50; request++) run(4, {request, "GET /quick", false});
  end_callback();
  EXPECT_NEAR(charged("GET /report"), 200, 8);
  EXPECT_NEAR(charged("GET /export"), 100, 8);
  EXPECT_EQ(charged("GET /quick"), 0);
  EXPECT_EQ(std::ranges::count(blocks, true, &Block::is_new), 2);
}

TEST_F(BlameTest, ReportsACallbackThatNeverEnds) {
  run(2000, {1, "GET /stuck", false});
  EXPECT_GT(charged("GET /stuck"), 1700);
}

TEST_F(BlameTest, PrefersAResponseToTheContextOfAnAnsweredRequest) {
  run(200, {1, "GET /opened-the-pool", true});
  ASSERT_TRUE(blame.wants_responses());
  blame.on_response(beat, "GET /report");
  end_callback();
  run(100, {2, "GET /works-afterwards", true});
  end_callback();
  run(100, {});
  blame.on_response(beat + 1, "GET /next-callback");
  ASSERT_EQ(blocks.size(), 2);
  EXPECT_EQ(charged("GET /report"), 200);
  EXPECT_NEAR(charged("GET /works-afterwards"), 100, 8);
}

TEST_F(BlameTest, ChargesANativeCallWhenItReturns) {
  int asked = 0;
  while (running < 300) asked += blame.observe(beat, running += 4) ? 1 : 0;
  blame.on_sample(beat, {1, "POST /login", false});
  EXPECT_EQ(std::pair(asked, charged("POST /login")), std::pair(1, Millis{300}));
}

// Eight processes, whose blocks come in two pieces, a second apart.
class FirstBlocksTest : public testing::Test {
 protected:
  // Returns how many routes are then slow.
  auto block(size_t process, const std::string& request) {
    for (const Block& piece : {Block{request, 32}, Block{request, 250, false}}) {
      if (!processes.at(process).excuses(piece, learner.list())) learner.on_block(time, piece);
    }
    learner.review(time += 1000);
    return std::ranges::count_if(learner.routes(),
                                 [](const auto& route) { return route && route->is_slow; });
  }

  std::array<FirstBlocks, 8> processes;
  RouteLearner learner{{}, true};
  Millis time = 0;
};

TEST_F(FirstBlocksTest, ARouteIsSlowOnlyOnceItHasBlockedOneProcessTwice) {
  for (size_t process = 0; process < processes.size(); process++)
    EXPECT_EQ(block(process, "GET /products/" + std::to_string(process)), 0);
  EXPECT_EQ(block(5, "GET /products/99"), 1);
}

TEST_F(FirstBlocksTest, AFamilyIsLearntThoughNoNameComesTwice) {
  for (const std::string name : {"ann", "bob", "cy"}) block(0, "GET /users/" + name + "/report");
  EXPECT_EQ(block(1, "GET /users/di/report"), 1);
}

TEST_F(FirstBlocksTest, AFamilyOfPagesIsLetGoOnceTheyAreLoaded) {
  for (const std::string page : {"cart", "help", "news", "jobs"}) block(0, "GET /shop/" + page);
  learner.on_requests(learner.list().find(shape("GET /shop/news")), 10);
  EXPECT_EQ(block(1, "GET /shop/help"), 0);
}

// Requests for a learner, counted and reviewed as the supervisor does it.
class Traffic {
 public:
  struct Source {
    double rate;
    std::function<std::string()> request;
    double share_that_blocks = 0;
    Millis block = 200;
  };

  explicit Traffic(unsigned seed, const std::vector<std::string>& named = {})
      : random(seed), learner(named, true) {}

  void run(Millis duration, const std::vector<Source>& sources) {
    constexpr Millis kStep = 50;
    for (const Millis end = time + duration; time < end; time += kStep) {
      for (const Source& source : sources) {
        for (int n = std::poisson_distribution(source.rate * kStep / 1000)(random); n > 0; n--)
          serve(source);
      }
      if (time % 250 == 0) review();
    }
  }
  std::function<std::string()> numbered(const char* before, const char* after = "") {
    return [=, this] { return before + std::to_string(random() % 100'000) + after; };
  }
  std::function<std::string()> named(const char* before, const char* after = "") {
    return [=, this] {
      std::string name(7, 'a');
      for (char& letter : name) letter += static_cast<char>(random() % 26);
      return before + name + after;
    };
  }
  bool is_slow(std::string_view request) const {
    const int place = learner.list().find(shape(request));
    return place >= 0 && learner.routes()[place].value().is_slow;
  }

  std::mt19937 random;
  RouteLearner learner;
  Millis time = 0;
  std::set<std::string> ever_slow;
  std::map<Millis, int> blocks_by_length;

 private:
  void serve(const Source& source) {
    const std::string request = source.request();
    if (const int place = learner.list().find(shape(request)); place >= 0)
      learner.on_requests(place, 1);
    if (!std::bernoulli_distribution(source.share_that_blocks)(random)) return;
    blocks_by_length[source.block]++;
    learner.on_block(time, {request, source.block});
    review();
  }
  void review() {
    learner.review(time);
    for (const auto& route : learner.routes()) {
      if (route && route->is_slow) ever_slow.insert(route->text);
    }
  }
};

constexpr unsigned kSeeds = 8;

TEST(RouteLearner, LearnsFromTwoBlocksAndForgetsWhatIsMended) {
  for (unsigned seed = 0; seed < kSeeds; seed++) {
    Traffic traffic(seed);
    // It meets a long garbage collection now and then.
    const Traffic::Source usual{300, traffic.numbered("GET /customers/"), 0.001, 80};
    Traffic::Source report{3, traffic.numbered("GET /customers/", "/report"), 1};
    while (traffic.blocks_by_length[report.block] < 2) traffic.run(250, {usual, report});
    traffic.run(250, {usual, report});
    for (int second = 0; second < 20; second++) {
      ASSERT_TRUE(traffic.is_slow("GET /customers/5/report")) << seed;
      traffic.run(1000, {usual, report});
    }
    report.share_that_blocks = 0;
    traffic.run(8000, {usual, report});
    EXPECT_FALSE(traffic.is_slow("GET /customers/5/report")) << seed;
    EXPECT_EQ(traffic.ever_slow, std::set<std::string>{"GET /customers/:id/report"}) << seed;
  }
}

TEST(RouteLearner, RemembersARareRouteBetweenItsRequestsButNotForEver) {
  Traffic traffic(1);
  for (int minute = 0; minute < 3; minute++) {
    traffic.learner.on_block(traffic.time, {"GET /export", 400});
    traffic.run(60'000, {});
    EXPECT_EQ(traffic.is_slow("GET /export"), minute > 0);
  }
  traffic.run(15 * 60'000, {});
  EXPECT_EQ(traffic.learner.list().used, 0);
}

TEST(RouteLearner, LearnsARouteThatBlocksForSomeOfItsRequests) {
  for (unsigned seed = 0; seed < kSeeds; seed++) {
    Traffic traffic(seed);
    traffic.run(20'000, {{10, traffic.numbered("GET /search?q="), 0.2}});
    EXPECT_TRUE(traffic.is_slow("GET /search")) << seed;
  }
}

TEST(RouteLearner, FoldsNamesThatDoNotLookLikeIds) {
  for (unsigned seed = 0; seed < kSeeds; seed++) {
    Traffic traffic(seed);
    traffic.run(6000, {{300, traffic.named("GET /users/", "/profile")},
                       {3, traffic.named("GET /users/", "/report"), 1}});
    EXPECT_EQ(traffic.ever_slow, std::set<std::string>{"GET /users/:any/report"}) << seed;
  }
}

TEST(RouteLearner, DoesNotBlameAFamilyForItsSlowMembers) {
  for (unsigned seed = 0; seed < kSeeds; seed++) {
    Traffic traffic(seed);
    std::vector<Traffic::Source> sources{{100, [] { return "GET /api/items"; }}};
    std::set<std::string> slow;
    for (char last = 'a'; last <= 't'; last++) {
      const auto request = [last] { return std::format("GET /api/report-{}", last); };
      sources.push_back({0.5, request, 1});
      slow.insert(request());
    }
    traffic.run(30'000, sources);
    EXPECT_EQ(traffic.ever_slow, slow) << seed;
  }
}

TEST(RouteLearner, KeepsWhatItKnowsWhateverPathsAreSent) {
  Traffic traffic(1, {"/by-hand/*", "/by-hand/*"});
  const Traffic::Source report{3, traffic.numbered("GET /customers/", "/report"), 1};
  traffic.run(3000, {report});
  const auto any_path = [&] {
    std::string path = "GET ";
    for (size_t parts = 3 + traffic.random() % 30; parts > 0; parts--) path += traffic.named("/")();
    return path;
  };
  traffic.run(10'000, {report, {200, any_path, 1}});
  EXPECT_EQ(traffic.ever_slow, (std::set<std::string>{"/by-hand/*", "GET /customers/:id/report"}));
  EXPECT_TRUE(traffic.is_slow("GET /customers/5/report"));
  EXPECT_TRUE(traffic.is_slow("PUT /by-hand/5/6"));
}

Bulkhead::Plan settle(Bulkhead& bulkhead, const Bulkhead::Traffic& traffic, int loops) {
  for (int review = 0; review < 60; review++) bulkhead.review(250, traffic, loops);
  return bulkhead.review(250, traffic, loops);
}

TEST(Bulkhead, KeepsAQuarterClearWhateverTheTraffic) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed,cert-msc32-c,cert-msc51-cpp)
  for (int loops = 2; loops <= kMostLoops; loops++) {
    Bulkhead bulkhead;
    std::uniform_real_distribution<double> work(0, loops);
    for (int burst = 0; burst < 20; burst++) {
      const Bulkhead::Traffic traffic{work(random), work(random), work(random) - 1, 10, 1000};
      for (unsigned review = random() % 20; review > 0; review--) {
        const Bulkhead::Plan& plan = bulkhead.review(250, traffic, loops);
        ASSERT_GE(plan.loops, 1);
        ASSERT_GE((loops - plan.loops) * 4, loops);
        ASSERT_TRUE(plan.confines_learnt);
      }
    }
  }
}

TEST(Bulkhead, FollowsTheWorkUpAndDown) {
  for (const int loops : {8, 32, 128}) {
    Bulkhead bulkhead;
    for (const double share : {0.01, 0.35, 0.1, 0.0}) {
      const double work = share * loops;
      const Bulkhead::Plan plan = settle(bulkhead, {work, 0, 0.1 * loops, 5, 1000}, loops);
      EXPECT_NEAR(plan.loops, std::max(work / 0.6, 1.0), 1) << loops << ' ' << share;
      EXPECT_TRUE(plan.is_exclusive);
    }
  }
}

TEST(Bulkhead, StepsAsideWhereItWouldCostCapacity) {
  Bulkhead bulkhead;
  const Bulkhead::Traffic calm{0.3, 0.1, 0.2, 4, 300};
  EXPECT_FALSE(settle(bulkhead, {0.2, 0, 1.2, 1, 5000}, 2).is_exclusive);
  EXPECT_TRUE(settle(bulkhead, calm, 2).is_exclusive);
  EXPECT_FALSE(settle(bulkhead, {0, 1.0, 0.2, 18, 200}, 2).confines_brief);
  EXPECT_TRUE(settle(bulkhead, calm, 2).confines_brief);
  EXPECT_FALSE(settle(bulkhead, {1.0, 0, 0, 5, 5.2}, 2).confines_learnt);
  EXPECT_TRUE(settle(bulkhead, calm, 2).confines_learnt);
  EXPECT_EQ(settle(bulkhead, calm, 1).loops, 0);
}

}  // namespace
}  // namespace gyre::serve
