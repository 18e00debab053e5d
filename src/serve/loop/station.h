#pragma once

#include <mutex>
#include <unordered_map>

#include "io/outbox.h"
#include "serve/board.h"
#include "serve/loop/ticket.h"

namespace gyre::serve {

// One process's ports and connections, as both its loop and its sentinel see them. The lock is
// taken when a connection comes or goes, and never for a request.
class Station {
 public:
  // An idle connection, as it was when the sentinel looked.
  struct Idle {
    std::shared_ptr<Ticket> ticket;
    uint32_t spell = 0;
    Millis since = 0;  // When its request arrived, if it has one.
  };

  // `poller` is the loop's epoll set. `on_news` tells the loop, from the sentinel's thread, that
  // take_gone() or take_parked() has something.
  Station(const Settings& settings, Board& board, Seat& seat, int poller,
          std::function<void()> on_news);

  const Settings& settings() const { return settings_; }
  Board& board() const { return board_; }
  Seat& seat() const { return seat_; }
  Slot& slot() const { return slot_; }

  // From the loop.
  void open_port(std::shared_ptr<Port> port);
  void stop_accepting(Port& port);
  void close_port(Port& port);
  // Sends a new connection to the loop that should have it. False if that is this one.
  bool deal(const Port& port, int fd);
  std::shared_ptr<Ticket> enrol(int fd, std::shared_ptr<const Port> port);
  // Must come before the descriptor is closed.
  void withdraw(Ticket& ticket);
  std::shared_ptr<Ticket> find(int fd);
  std::vector<std::shared_ptr<Ticket>> take_gone();
  std::vector<Fd> take_parked(const Port& port);

  // From the sentinel.
  // Fetches the connections that wait for the loop in the kernel, where nobody can see how long.
  void park_arrivals();
  std::vector<Idle> idle();
  // Those that have a request, the oldest first.
  std::vector<Idle> waiting(Millis time);
  // Both do nothing if the loop has used the connection since.
  bool hand_over(const Idle& connection, int slot);
  Fd take(const Idle& connection);
  // From either thread. Hands over every idle connection: this process is about to end.
  void evacuate();
  // The request whose callback has this heartbeat, or else some that are in flight.
  std::string describe_requests(uint64_t beat);

 private:
  struct Entry {
    std::shared_ptr<Ticket> ticket;
    Fd parked;  // Until the loop has it.
    bool watched = false;
    Idle seen;  // The last request that waiting() found.
  };
  using Entries = std::unordered_map<int, Entry>;

  void park(Fd connection, const std::shared_ptr<Port>& port);
  bool has_request(Entry& entry, Millis time);
  bool give_up(const Idle& connection, const std::function<bool(int fd)>& pass);
  void unwatch(Entry& entry);
  void erase(Entries::iterator place);

  const Settings settings_;
  Board& board_;
  Seat& seat_;
  Slot& slot_;
  const int poller_;
  io::Outbox& outbox_ = io::Outbox::of_this_thread();  // The loop's.
  const std::function<void()> on_news_;
  const Fd watched_;  // The sentinel's epoll set. It is empty until the loop first falls behind.
  const Fd placeholder_;  // What a descriptor becomes when its connection is gone.

  std::mutex mutex_;
  std::vector<std::shared_ptr<Port>> ports_;
  Entries entries_;
  std::vector<int> parked_;
  bool all_watched_ = true;
  std::atomic<bool> evacuating_ = false;
  std::vector<std::shared_ptr<Ticket>> gone_;
};

}  // namespace gyre::serve
