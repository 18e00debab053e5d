// The parts of the supervisor that need no processes: the LoopTable, and the shared ports.

#include <gtest/gtest.h>

#include <random>

#include "serve/channel.h"
#include "serve/queue.h"
#include "serve/supervisor/ports.h"

namespace gyre::serve {
namespace {

using enum Phase;

class Supervised : public testing::Test {
 protected:
  static constexpr int kLoops = 4;

  // A process for `loop` that serves port 0.
  ProcessRecord& serve(int loop) {
    ProcessRecord& process = *table_->occupy(loop);
    process.ports = 1;
    EXPECT_TRUE(process.enter(kServing));
    return process;
  }

  int obtain(int ordinal = 0) {
    return ports_.obtain({.address = *io::Address::from_ip("127.0.0.1", 0), .ordinal = ordinal},
                         ".");
  }

  // Queues a connection for `loop`, and returns its other end.
  Fd connect(int port, int loop) {
    auto [client, server] = *open_channel();
    const int writer = ports_.descriptors(port, loop)[2 + loop];
    EXPECT_TRUE(enqueue(writer, table_->loops()[loop], 0, server.get()));
    return std::move(client);
  }

  int queued(int loop) const { return table_->loop(loop).queued; }

  const std::unique_ptr<LoopTable> table_ = *LoopTable::create(kLoops);
  SharedPorts ports_{*table_};
};

bool is_closed_by_peer(const Fd& socket) {
  char byte = 0;
  return recv(socket.get(), &byte, 1, MSG_DONTWAIT) == 0;
}

TEST_F(Supervised, APhaseOnlyMovesOn) {
  std::minstd_rand random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int life = 0; life < 200; life++) {
    ProcessRecord& process = *table_->occupy(0);
    for (int step = 0; step < 5; step++) {
      const Phase before = process.phase();
      const auto wanted = static_cast<Phase>(random() % 7);
      ASSERT_EQ(process.enter(wanted), wanted > before);
      ASSERT_EQ(process.phase(), std::max(before, wanted));
    }
    process.vacate();
    ASSERT_FALSE(process.enter(kServing));
  }
  EXPECT_EQ(table_->processes().size(), 1U);
}

TEST_F(Supervised, AnotherMappingSeesTheSameTable) {
  const auto other = *LoopTable::join(Fd(dup(table_->fd())));
  serve(2).pid = 42;
  ASSERT_NE(other->process_of(2), nullptr);
  EXPECT_EQ(other->process_of(2)->pid, 42);
  EXPECT_EQ(other->process_of(1), nullptr);
}

TEST_F(Supervised, ALoopIsRepresentedByTheProcessThatServes) {
  ProcessRecord& old = serve(0);
  old.enter(kRetiring);
  EXPECT_EQ(table_->process_of(0), &old);
  const ProcessRecord& fresh = serve(0);
  serve(0).enter(kDraining);
  EXPECT_EQ(table_->process_of(0), &fresh);
}

TEST_F(Supervised, ANewConnectionGoesToTheLeastLoadedProcessThatCanTakeIt) {
  const std::array processes{&serve(0), &serve(1), &serve(2), &serve(3)};
  for (int loop = 0; loop < kLoops; loop++) processes[loop]->connections = 10 * loop;
  EXPECT_EQ(table_->with_room(0), processes[0]);
  EXPECT_EQ(table_->with_room(0, processes[0]), processes[1]);
  EXPECT_EQ(table_->with_room(1), nullptr);
  table_->loops()[0].queued = 11;
  EXPECT_EQ(table_->with_room(0), processes[1]);
  processes[0]->behind = true;
  processes[1]->enter(kDraining);
  processes[2]->ports = 0;
  EXPECT_EQ(table_->with_room(0), processes[3]);
}

TEST_F(Supervised, AWaitingRequestGoesWhereItWouldStartSoonest) {
  ProcessRecord& from = serve(0);
  from.request_ms = 2;
  serve(0);
  EXPECT_EQ(table_->soonest(0, from), nullptr);
  ProcessRecord& blocked = serve(1);
  ProcessRecord& busy = serve(2);
  blocked.in_callback = 30;
  busy.backlog = 10;
  EXPECT_EQ(table_->expected_wait(busy, 2), 20);
  EXPECT_EQ(table_->soonest(0, from), &busy);
  table_->loops()[2].queued = 6;
  EXPECT_EQ(table_->soonest(0, from), &blocked);
}

TEST_F(Supervised, ALatencyOnABoundIsInThatBucket) {
  LoopRecord& loop = table_->loops()[0];
  for (const Millis latency : {0, 5, 6, 10'000, 10'001}) loop.count_request(latency);
  EXPECT_EQ(loop.latencies[0], 2U);
  EXPECT_EQ(loop.latencies[1], 1U);
  EXPECT_EQ(loop.latencies[kLatencyBounds.size() - 1], 1U);
  EXPECT_EQ(loop.latencies.back(), 1U);
  EXPECT_EQ(loop.latency_ms, 20'012U);
}

TEST_F(Supervised, TheSameRequestGetsTheSamePortAndSecret) {
  const int first = obtain();
  const int second = obtain(1);
  ASSERT_GE(first, 0);
  ASSERT_GE(second, 0);
  EXPECT_NE(first, second);
  EXPECT_NE(ports_.secret(first, 1), ports_.secret(second, 1));
  const PortSecret secret = ports_.secret(first, 1);
  EXPECT_EQ(obtain(), first);
  EXPECT_EQ(ports_.secret(first, 1), secret);
  EXPECT_NE(ports_.secret(first, 2), secret);
}

TEST_F(Supervised, AQueueKeepsItsOrder) {
  const int port = obtain();
  const std::array clients{connect(port, 1), connect(port, 1)};
  const int reader = ports_.descriptors(port, 1)[1];
  for (const Fd& client : clients) {
    EXPECT_FALSE(is_closed_by_peer(client));
    EXPECT_TRUE(dequeue(reader, table_->loops()[1], 0));
    EXPECT_TRUE(is_closed_by_peer(client));
  }
  EXPECT_FALSE(dequeue(reader, table_->loops()[1], 0));
  EXPECT_EQ(queued(1), 0);
}

TEST_F(Supervised, ConnectionsForALoopThatIsDownWaitUntilAnotherHasRoom) {
  ASSERT_EQ(obtain(), 0);
  const std::array clients{connect(0, 0), connect(0, 0), connect(0, 3)};
  ports_.move_stranded(false);
  EXPECT_EQ(queued(0), 2);
  serve(1);
  serve(2);
  serve(3).behind = true;
  ports_.move_stranded(false);
  EXPECT_EQ((std::array{queued(0), queued(1), queued(2), queued(3)}), (std::array{0, 1, 1, 1}));
  EXPECT_TRUE(std::ranges::none_of(clients, is_closed_by_peer));
}

TEST_F(Supervised, StickyConnectionsMoveOnlyFromALoopThatIsScaledAway) {
  ASSERT_EQ(obtain(), 0);
  serve(0);
  const std::array clients{connect(0, 1), connect(0, 3)};
  table_->set_loop_count(2);
  ports_.move_stranded(true);
  EXPECT_EQ((std::array{queued(0), queued(1), queued(3)}), (std::array{1, 1, 0}));
}

TEST_F(Supervised, AHeldConnectionKeepsItsHistory) {
  const int port = obtain();
  auto [client, server] = *open_channel();
  ports_.hold(port, 2, {std::move(server), {true, 7, 1234}});
  EXPECT_TRUE(ports_.is_holding());
  ports_.move_stranded(false);
  EXPECT_FALSE(ports_.is_holding());
  EXPECT_TRUE(ports_.has_waiting_clients());
  const Passed passed = dequeue(ports_.descriptors(port, 2)[1], table_->loop(2), port);
  EXPECT_EQ(passed.history.requests, 7U);
  EXPECT_EQ(passed.history.quiet_since, 1234);
  EXPECT_FALSE(is_closed_by_peer(client));
}

TEST(Parcel, CarriesTextOfAnyLength) {
  for (const size_t size : {0, 1, 5'000'000}) {
    const std::string text(size, 'x');
    EXPECT_TRUE(read_parcel(make_parcel(text)).value_or("?") == text);
  }
  EXPECT_FALSE(read_parcel({}));
}

TEST_F(Supervised, ClosingAPortEndsWhatIsQueuedOnItAlone) {
  const Fd dropped = connect(obtain(0), 2);
  const Fd kept = connect(obtain(1), 2);
  ports_.keep_only(bit_of(obtain(1)), 1);
  EXPECT_TRUE(is_closed_by_peer(dropped));
  EXPECT_FALSE(is_closed_by_peer(kept));
  EXPECT_EQ(queued(2), 1);
}

}  // namespace
}  // namespace gyre::serve
