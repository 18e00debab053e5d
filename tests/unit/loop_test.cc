#include "io/loop.h"

#include <gtest/gtest.h>
#include <poll.h>

#include <latch>

namespace gyre::io {
namespace {

class PoolJobs : public testing::Test {
 protected:
  PoolJobs() { loop->poll(0); }

  void wait_for_the_pool() {
    pollfd completions{.fd = uv_backend_fd(loop->uv()), .events = POLLIN, .revents = 0};
    ASSERT_EQ(poll(&completions, 1, -1), 1);
  }

  std::unique_ptr<Loop> loop = *Loop::create();
  bool is_done = false;
};

TEST_F(PoolJobs, OneThatFinishesDuringALaterTurnEndsInThatTurn) {
  std::latch turn_began(1);
  loop->submit([&] { turn_began.wait(); }, [&] { is_done = true; });
  loop->mailbox()->post([&] {
    turn_began.count_down();
    wait_for_the_pool();
  });
  loop->poll(-1);
  EXPECT_TRUE(is_done);
  EXPECT_FALSE(loop->alive());
}

// So an immediate that a callback sets comes before the end of a job that the callback began.
TEST_F(PoolJobs, OneThatFinishesDuringItsOwnTurnEndsInTheNext) {
  loop->mailbox()->post([&] {
    loop->submit([] {}, [&] { is_done = true; });
    wait_for_the_pool();
  });
  loop->poll(-1);
  EXPECT_FALSE(is_done);
  loop->poll(-1);
  EXPECT_TRUE(is_done);
}

}  // namespace
}  // namespace gyre::io
