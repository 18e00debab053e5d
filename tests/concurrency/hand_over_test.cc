// Built with ThreadSanitizer. Real sockets, a thread for each loop, and a thread for each sentinel
// that takes every chance to move or refuse a connection.

#include <gtest/gtest.h>
#include <poll.h>
#include <sys/epoll.h>

#include <map>
#include <thread>

#include "serve/channel.h"
#include "serve/loop/station.h"
#include "serve/queue.h"

namespace gyre::serve {
namespace {

constexpr int kLoops = 2;
constexpr int kClients = 6;
constexpr int kRequestsEach = 1500;

// A request is its number, and its answer is the same, or this.
constexpr int kRefused = -1;
using Runs = std::array<std::atomic<int>, size_t{kClients} * kRequestsEach>;

void send_number(int fd, int number) {
  ASSERT_EQ(send(fd, &number, sizeof number, MSG_NOSIGNAL), 4);
}

// What a loop's process does, with one thread as the loop and one as the sentinel.
class Process {
 public:
  Process(Board& board, int slot, std::shared_ptr<Port> port, Runs& runs)
      : port_(std::move(port)),
        runs_(runs),
        station_({.loops = kLoops}, board, take_seat(board, slot), poller_.get(), [] {}) {
    station_.open_port(port_);
  }
  ~Process() {
    for (auto& [fd, connection] : connections_) station_.withdraw(*connection.ticket);
  }

  void turn() {
    for (const auto& ticket : station_.take_gone()) {
      if (io::Task on_gone = std::exchange(ticket->on_gone, nullptr)) on_gone();
    }
    for (Fd& parked : station_.take_parked(*port_)) admit(std::move(parked));
    if (Fd queued = dequeue(port_->queue.get(), station_.slot())) admit(std::move(queued));
    std::array<epoll_event, 16> events;
    const int count = epoll_wait(poller_.get(), events.data(), events.size(), 0);
    for (int i = 0; i < count; i++) serve(events[i].data.fd);
    std::this_thread::yield();
  }

  void watch() {
    station_.park_arrivals();
    station_.describe_requests(1);
    const int other = (station_.seat().slot + 1) % kLoops;
    for (const Station::Idle& request : station_.waiting(0)) {
      std::this_thread::yield();  // The loop may serve it meanwhile.
      if (++decisions_ % 8 != 0) {
        moved += station_.hand_over(request, other);
      } else if (const Fd connection = station_.take(request)) {
        int number = 0;
        ASSERT_EQ(recv(connection.get(), &number, sizeof number, MSG_DONTWAIT), 4);
        send_number(connection.get(), kRefused);
      }
    }
    if (++looks_ % 64 == 0) {
      for (const Station::Idle& connection : station_.idle())
        moved += station_.hand_over(connection, other);
    }
    std::this_thread::yield();
  }

  int moved = 0;

 private:
  struct Connection {
    Fd socket;
    std::shared_ptr<Ticket> ticket;
  };

  static Seat& take_seat(Board& board, int slot) {
    board.seats()[slot].slot = slot;
    return board.seats()[slot];
  }

  void admit(Fd socket) {
    const int fd = socket.get();
    const std::shared_ptr<Ticket> ticket = station_.enrol(fd, port_);
    ticket->on_gone = [this, fd] { close(fd); };
    ASSERT_TRUE(connections_.emplace(fd, Connection{std::move(socket), ticket}).second);
    epoll_event event{.events = EPOLLIN, .data = {.fd = fd}};
    ASSERT_EQ(epoll_ctl(poller_.get(), EPOLL_CTL_ADD, fd, &event), 0);
    ticket->rest();
  }

  void serve(int fd) {
    Ticket& ticket = *connections_.at(fd).ticket;
    int number = 0;
    if (!ticket.enter() || recv(fd, &number, sizeof number, MSG_DONTWAIT) != 4) return close(fd);
    ticket.describe_request("GET", "/" + std::to_string(number));
    ticket.set_beat(1);
    runs_[number]++;
    send_number(fd, number);
    ticket.rest();
  }

  void close(int fd) {
    station_.withdraw(*connections_.at(fd).ticket);
    epoll_ctl(poller_.get(), EPOLL_CTL_DEL, fd, nullptr);
    connections_.erase(fd);
  }

  const Fd poller_{epoll_create1(EPOLL_CLOEXEC)};
  std::shared_ptr<Port> port_;
  Runs& runs_;
  Station station_;
  std::map<int, Connection> connections_;
  int decisions_ = 0;
  int looks_ = 0;
};

// Connects through a loop's queue, and again after each refusal.
void run_client(int client, Board& board, const Port& port, Runs& refusals) {
  Fd socket;
  for (int number = client * kRequestsEach; number < (client + 1) * kRequestsEach; number++) {
    if (!socket) {
      auto [near, far] = *open_channel();
      const int slot = number % kLoops;
      ASSERT_TRUE(enqueue(port.entrances[slot].get(), board.slots()[slot], far.get()));
      socket = std::move(near);
    }
    send_number(socket.get(), number);
    pollfd answered{.fd = socket.get(), .events = POLLIN};
    ASSERT_EQ(poll(&answered, 1, 60'000), 1) << "request " << number << " was lost";
    int answer = 0;
    ASSERT_EQ(recv(socket.get(), &answer, sizeof answer, 0), 4);
    if (answer == number) continue;
    ASSERT_EQ(answer, kRefused);
    refusals[number]++;
    socket = {};
  }
}

TEST(HandOver, EveryRequestIsRunOnceOrRefused) {
  const std::unique_ptr<Board> board = *Board::create(kLoops);
  const std::array ports{std::make_shared<Port>(0, true), std::make_shared<Port>(0, true)};
  for (const auto& owner : ports) {
    auto [entrance, exit] = *open_channel();
    owner->queue = std::move(exit);
    for (const auto& port : ports) port->entrances.emplace_back(dup(entrance.get()));
  }
  Runs runs{};
  Runs refusals{};
  std::array<Process, kLoops> processes{{{*board, 0, ports[0], runs}, {*board, 1, ports[1], runs}}};
  {
    std::vector<std::jthread> servers;
    for (Process& process : processes) {
      for (const auto step : {&Process::turn, &Process::watch}) {
        servers.emplace_back([&process, step](const std::stop_token& stop) {
          while (!stop.stop_requested()) (process.*step)();
        });
      }
    }
    std::vector<std::jthread> clients;
    for (int client = 0; client < kClients; client++) {
      clients.emplace_back([&, client] { run_client(client, *board, *ports[0], refusals); });
    }
  }
  for (size_t number = 0; number < runs.size(); number++) {
    ASSERT_EQ(runs[number] + refusals[number], 1) << "request " << number;
  }
  EXPECT_GT(processes[0].moved + processes[1].moved, 0);
}

TEST(Ticket, CannotBeHeldOnceTheLoopHasUsedIt) {
  Ticket ticket(-1, nullptr);
  EXPECT_FALSE(ticket.hold(ticket.spell()));
  ticket.rest();
  const uint32_t seen = ticket.spell();
  ASSERT_TRUE(ticket.enter());
  ticket.rest();
  EXPECT_FALSE(ticket.hold(seen));
  ASSERT_TRUE(ticket.hold(ticket.spell()));
  ticket.let_go(true);
  EXPECT_FALSE(ticket.enter());
  ticket.rest();
  EXPECT_FALSE(ticket.enter());
}

}  // namespace
}  // namespace gyre::serve
