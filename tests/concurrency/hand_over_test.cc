// Built with ThreadSanitizer. Real sockets, a thread for each loop, and a thread for each sentinel
// that takes every chance to move or refuse a connection.

#include <gtest/gtest.h>
#include <poll.h>
#include <sys/epoll.h>

#include <map>
#include <thread>

#include "serve/channel.h"
#include "serve/loop/connection_registry.h"
#include "serve/queue.h"

namespace gyre::serve {
namespace {

constexpr int kLoops = 2;
constexpr int kClients = 6;
constexpr int kRequestsEach = 1500;

// A request is its number, and its answer is the same, or this.
constexpr int kRefused = -1;
using Runs = std::array<std::atomic<int>, size_t{kClients} * kRequestsEach>;

std::string text_of(int number) { return std::string(as_text(bytes_of(number))); }

// Stands for TLS. It numbers a connection's answers, and like a nonce no number may come twice.
class Numbering final : public io::PortableTls {
 public:
  static std::shared_ptr<io::PortableTls> unpack(std::string_view packed) {
    auto numbering = std::make_shared<Numbering>();
    numbering->answers_ = std::stoi(std::string(packed));
    return numbering;
  }

  std::string_view peek(Bytes waiting, std::span<char> room) override {
    return {room.data(), as_text(waiting).copy(room.data(), room.size())};
  }
  std::string pack() const override { return std::to_string(answers_); }
  std::string seal_last(std::string_view text) override { return seal(text); }
  std::string seal(std::string_view text) { return std::string(text) + text_of(answers_++); }

 private:
  int answers_ = 0;
};

void send_text(int fd, std::string_view text) {
  ASSERT_EQ(send(fd, text.data(), text.size(), MSG_NOSIGNAL), std::ssize(text));
}

// What a loop's process does, with one thread as the loop and one as the sentinel.
class Process {
 public:
  Process(LoopTable& table, int loop, std::shared_ptr<ListeningPort> port, Runs& runs)
      : port_(std::move(port)),
        runs_(runs),
        registry_({.loops = kLoops}, table, *table.occupy(loop), poller_.get(), [] {}) {}

  void run_loop(const std::stop_token& stop) {
    registry_.open_port(port_);
    while (!stop.stop_requested()) turn();
    for (auto& [fd, connection] : connections_) registry_.remove(*connection.tracked);
  }

  void run_sentinel(const std::stop_token& stop) {
    while (!stop.stop_requested()) watch();
  }

  void turn() {
    for (const auto& tracked : registry_.take_gone()) {
      if (io::Task on_gone = std::exchange(tracked->on_gone, nullptr)) on_gone();
    }
    for (Passed& parked : registry_.take_parked(*port_)) admit(std::move(parked));
    if (Passed queued = dequeue(port_->queue.get(), registry_.loop_record(), port_->id))
      admit(std::move(queued));
    std::array<epoll_event, 16> events;
    const int count = epoll_wait(poller_.get(), events.data(), events.size(), 0);
    for (int i = 0; i < count; i++) serve(events[i].data.fd);
    std::this_thread::yield();
  }

  void watch() {
    registry_.park_arrivals();
    registry_.describe_requests(1);
    const int other = (registry_.process().loop + 1) % kLoops;
    for (const ConnectionRegistry::Idle& request : registry_.waiting(0)) {
      std::this_thread::yield();  // The loop may serve it meanwhile.
      if (++decisions_ % 8 != 0) {
        moved += registry_.hand_over(request, other);
      } else if (const auto [connection, answer] = registry_.take(request, text_of(kRefused));
                 connection) {
        int number = 0;
        ASSERT_EQ(recv(connection.get(), &number, sizeof number, MSG_DONTWAIT), 4);
        send_text(connection.get(), answer);
      }
    }
    if (++looks_ % 64 == 0) {
      for (const ConnectionRegistry::Idle& connection : registry_.idle())
        moved += registry_.hand_over(connection, other);
    }
    std::this_thread::yield();
  }

  int moved = 0;

 private:
  struct Connection {
    Fd socket;
    std::shared_ptr<TrackedConnection> tracked;
    std::shared_ptr<Numbering> tls;
  };

  void admit(Passed passed) {
    const int fd = passed.socket.get();
    const std::shared_ptr<TrackedConnection> tracked = registry_.add(passed, port_);
    std::shared_ptr<Numbering> tls;
    if (port_->unpack_tls) {
      tls = std::static_pointer_cast<Numbering>(tracked->encrypt());
      if (!tls) tls = std::make_shared<Numbering>();
      tracked->end_tls(tls);
    }
    tracked->on_gone = [this, fd] { close(fd); };
    ASSERT_TRUE(
        connections_.emplace(fd, Connection{std::move(passed.socket), tracked, tls}).second);
    epoll_event event{.events = EPOLLIN, .data = {.fd = fd}};
    ASSERT_EQ(epoll_ctl(poller_.get(), EPOLL_CTL_ADD, fd, &event), 0);
    tracked->end_use();
  }

  void serve(int fd) {
    TrackedConnection& tracked = *connections_.at(fd).tracked;
    int number = 0;
    if (!tracked.begin_use() || recv(fd, &number, sizeof number, MSG_DONTWAIT) != 4)
      return close(fd);
    tracked.describe_request("GET", "/" + std::to_string(number));
    tracked.set_beat(1);
    runs_[number]++;
    const std::shared_ptr<Numbering>& tls = connections_.at(fd).tls;
    if (tls) {
      ASSERT_TRUE(tracked.begin_tls());
    }
    send_text(fd, tls ? tls->seal(text_of(number)) : text_of(number));
    tracked.end_use();
    if (!tls) return;
    ASSERT_TRUE(tracked.is_quiet() && !tracked.idle());
    tracked.end_tls(tls);
    tracked.end_use();
  }

  void close(int fd) {
    registry_.remove(*connections_.at(fd).tracked);
    epoll_ctl(poller_.get(), EPOLL_CTL_DEL, fd, nullptr);
    connections_.erase(fd);
  }

  const Fd poller_{epoll_create1(EPOLL_CLOEXEC)};
  std::shared_ptr<ListeningPort> port_;
  Runs& runs_;
  ConnectionRegistry registry_;
  std::map<int, Connection> connections_;
  int decisions_ = 0;
  int looks_ = 0;
};

// Connects through a loop's queue, and again after each refusal.
void run_client(int client, LoopTable& table, const ListeningPort& port, Runs& refusals) {
  Fd socket;
  int answers = 0;
  for (int number = client * kRequestsEach; number < (client + 1) * kRequestsEach; number++) {
    if (!socket) {
      auto [near, far] = *open_channel();
      const int loop = number % kLoops;
      ASSERT_TRUE(enqueue(port.queue_writers.of(loop), table.loops()[loop], port.id, far.get()));
      socket = std::move(near);
      answers = 0;
    }
    send_text(socket.get(), text_of(number));
    pollfd answered{.fd = socket.get(), .events = POLLIN};
    ASSERT_EQ(poll(&answered, 1, 60'000), 1) << "request " << number << " was lost";
    std::array<int, 2> received{};
    ASSERT_EQ(recv(socket.get(), received.data(), sizeof received, 0), port.unpack_tls ? 8 : 4);
    const auto [answer, count] = received;
    if (port.unpack_tls) {
      ASSERT_EQ(count, answers++);
    }
    if (answer == number) continue;
    ASSERT_EQ(answer, kRefused);
    refusals[number]++;
    socket = {};
  }
}

void race(ListeningPort::UnpackTls unpack_tls) {
  const std::unique_ptr<LoopTable> table = *LoopTable::create(kLoops);
  const std::array ports{std::make_shared<ListeningPort>(0, !unpack_tls, unpack_tls),
                         std::make_shared<ListeningPort>(0, !unpack_tls, unpack_tls)};
  std::array<std::vector<Fd>, kLoops> writers;
  for (const auto& owner : ports) {
    auto [writer, reader] = *open_channel();
    owner->queue = std::move(reader);
    for (std::vector<Fd>& copies : writers) copies.emplace_back(dup(writer.get()));
  }
  for (int loop = 0; loop < kLoops; loop++) ports[loop]->queue_writers.extend(writers[loop]);
  Runs runs{};
  Runs refusals{};
  std::array<Process, kLoops> processes{{{*table, 0, ports[0], runs}, {*table, 1, ports[1], runs}}};
  {
    std::vector<std::jthread> servers;
    for (Process& process : processes) {
      servers.emplace_back([&](const std::stop_token& stop) { process.run_loop(stop); });
      servers.emplace_back([&](const std::stop_token& stop) { process.run_sentinel(stop); });
    }
    std::vector<std::jthread> clients;
    for (int client = 0; client < kClients; client++) {
      clients.emplace_back([&, client] { run_client(client, *table, *ports[0], refusals); });
    }
  }
  for (size_t number = 0; number < runs.size(); number++) {
    ASSERT_EQ(runs[number] + refusals[number], 1) << "request " << number;
  }
  EXPECT_GT(processes[0].moved + processes[1].moved, 0);
}

TEST(HandOver, EveryRequestIsRunOnceOrRefused) { race(nullptr); }

TEST(HandOver, TheStateOfTlsIsNeverUsedTwice) { race(Numbering::unpack); }

TEST(TrackedConnection, CannotBeClaimedOnceTheLoopHasUsedIt) {
  TrackedConnection tracked(-1, nullptr);
  EXPECT_FALSE(tracked.claim(tracked.idle_period()));
  tracked.end_use();
  const uint32_t seen = tracked.idle_period();
  ASSERT_TRUE(tracked.begin_use());
  tracked.end_use();
  EXPECT_FALSE(tracked.claim(seen));
  ASSERT_TRUE(tracked.claim(tracked.idle_period()));
  tracked.end_claim(true);
  EXPECT_FALSE(tracked.begin_use());
  tracked.end_use();
  EXPECT_FALSE(tracked.begin_use());
}

}  // namespace
}  // namespace gyre::serve
