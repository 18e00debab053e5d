#include "io/send_list.h"

#include <gtest/gtest.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <string>
#include <vector>

#include "io/fd_stream.h"

namespace gyre::io {
namespace {

// A stream, and the other end of its socket.
class Pair final : public Stream::Listener {
 public:
  explicit Pair(Loop& loop) {
    std::array<int, 2> ends{};
    GYRE_CHECK(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends.data()) == 0);
    fd = ends[0];
    peer = Fd(ends[1]);
    stream.emplace(loop, Fd(fd), FdStream::Kind::kConnection);
    stream->set_listener(this);
  }

  std::string receive() const {
    std::string all;
    std::array<char, 4096> room{};
    for (ssize_t count = 0; (count = read(peer.get(), room.data(), room.size())) > 0;)
      all.append(room.data(), count);
    return all;
  }

  int fd;
  Fd peer;
  std::optional<FdStream> stream;
  std::vector<int> drains;

 private:
  void on_data(Bytes) override {}
  void on_end() override {}
  void on_read_error(int) override {}
  void on_drain(int status) override { drains.push_back(status); }
};

class HeldWrites : public testing::Test {
 protected:
  HeldWrites() {
    list.enable();
    list.begin_turn(16);
  }

  std::unique_ptr<Loop> loop = *Loop::create();
  SendList& list = loop->send_list();
  Pair pair{*loop};
};

TEST_F(HeldWrites, HeldBytesAreNotCountedAsSentUntilTheyAreConfirmed) {
  EXPECT_EQ(pair.stream->write(as_bytes("one")), 0);
  EXPECT_EQ(pair.stream->bytes_sent(), 0);
  EXPECT_EQ(pair.stream->confirm(), 0);
  EXPECT_EQ(pair.stream->bytes_sent(), 3);
  EXPECT_EQ(pair.receive(), "one");
}

TEST_F(HeldWrites, AQuietLoopHoldsNothing) {
  list.begin_turn(1);
  pair.stream->write(as_bytes("one"));
  EXPECT_EQ(pair.stream->bytes_sent(), 3);
}

TEST_F(HeldWrites, TheCourierSendsEachByteOnce) {
  pair.stream->write(as_bytes("one"));
  pollfd waited{.fd = pair.peer.get(), .events = POLLIN};
  ASSERT_EQ(poll(&waited, 1, -1), 1);
  pair.stream->write(as_bytes("two"));
  list.end_turn();
  EXPECT_EQ(pair.receive(), "onetwo");
}

TEST_F(HeldWrites, WhatTheKernelRefusesStaysInTheQueue) {
  std::string expected;
  for (const char byte = '.'; write(pair.fd, &byte, 1) == 1;) expected += byte;
  pair.stream->write(as_bytes("late"));
  EXPECT_FALSE(SendList::send_held_for(pair.fd));
  list.end_turn();
  EXPECT_FALSE(pair.stream->drained());
  EXPECT_EQ(pair.receive(), expected);
  loop->poll(-1);
  EXPECT_EQ(pair.receive(), "late");
}

TEST_F(HeldWrites, AFailureReachesTheListenerOnce) {
  pair.peer = Fd();
  EXPECT_EQ(pair.stream->write(as_bytes("lost")), 0);
  list.end_turn();
  loop->poll(0);
  loop->poll(0);
  EXPECT_EQ(pair.drains, std::vector{-EPIPE});
}

}  // namespace
}  // namespace gyre::io
