#include "io/send_list.h"

#include <gtest/gtest.h>
#include <linux/sockios.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <array>
#include <functional>
#include <list>
#include <string>
#include <vector>

#include "io/fd_stream.h"

namespace gyre::io {
namespace {

using Ends = std::array<int, 2>;

Ends unix_ends() {
  Ends ends{};
  GYRE_CHECK(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends.data()) == 0);
  return ends;
}

Ends tcp_ends() {
  const Fd listener(socket(AF_INET, SOCK_STREAM, 0));
  sockaddr_in loopback{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* address = reinterpret_cast<sockaddr*>(&loopback);
  socklen_t size = sizeof loopback;
  const int client = socket(AF_INET, SOCK_STREAM, 0);
  GYRE_CHECK(bind(listener.get(), address, size) == 0 && listen(listener.get(), 1) == 0);
  GYRE_CHECK(getsockname(listener.get(), address, &size) == 0);
  GYRE_CHECK(connect(client, address, size) == 0);
  const int server = accept4(listener.get(), nullptr, nullptr, SOCK_NONBLOCK);
  constexpr int kOn = 1;
  GYRE_CHECK(setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &kOn, sizeof kOn) == 0);
  return {client, server};
}

// A stream, and the other end of its socket.
class Pair final : public Stream::Listener {
 public:
  explicit Pair(Loop& loop, Ends ends = unix_ends()) : fd(ends[0]), peer(ends[1]) {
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

  // How much the kernel has taken and not yet sent.
  int unsent() const {
    int count = 0;
    GYRE_CHECK(ioctl(fd, SIOCOUTQNSD, &count) == 0);
    return count;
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

TEST_F(HeldWrites, WhateverEndsARunSendsWhatTheKernelWasToldToKeep) {
  const std::vector<std::function<void(Pair&)>> endings{
      [&](Pair&) { list.end_turn(); },
      [](Pair&) { SendList::send_held(); },
      [](Pair& tcp) { EXPECT_TRUE(SendList::send_held_for(tcp.fd)); },
      [](Pair& tcp) { tcp.stream->fd(); },
      [&](Pair&) { pair.stream->write(as_bytes(std::string(SendList::kMostBytes + 1, '.'))); },
      [](Pair& tcp) { tcp.stream->cork({}); },
  };
  for (const auto& end : endings) {
    Pair tcp(*loop, tcp_ends());
    list.begin_turn(16);
    for (const char* word : {"one", "two"}) {
      tcp.stream->write(as_bytes(word));
      EXPECT_EQ(tcp.stream->confirm(), 0);
    }
    EXPECT_EQ(tcp.stream->bytes_sent(), 6);
    EXPECT_EQ(tcp.stream->queued(), 0);
    end(tcp);
    EXPECT_EQ(tcp.unsent(), 0);
  }
}

TEST_F(HeldWrites, ConfirmedAndHeldBytesOfManySocketsArriveInOrder) {
  std::list<Pair> pairs;
  while (pairs.size() < 100) pairs.emplace_back(*loop, tcp_ends());
  for (int round = 0; round < 4; round++) {
    int turn = round;
    for (Pair& tcp : pairs) {
      for (const char* half : {"<", ">"}) {
        tcp.stream->write(as_bytes(std::to_string(round) + half));
        if (turn++ % 3 == 0) tcp.stream->confirm();
      }
    }
  }
  list.end_turn();
  for (Pair& tcp : pairs) {
    EXPECT_EQ(tcp.unsent(), 0);
    EXPECT_EQ(tcp.stream->shutdown(), 0);
    pollfd waited{.fd = tcp.peer.get(), .events = POLLRDHUP};
    ASSERT_EQ(poll(&waited, 1, -1), 1);
    EXPECT_EQ(tcp.receive(), "0<0>1<1>2<2>3<3>");
  }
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
