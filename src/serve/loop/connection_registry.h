#pragma once

#include <unordered_map>

#include "base/guarded.h"
#include "base/thread_affinity.h"
#include "serve/loop/tracked_connection.h"
#include "serve/loop_table.h"

namespace gyre::serve {

// One process's ports and connections, which its loop and its sentinel share. The loop takes the
// lock when a connection comes or goes, and never for a request.
//
// A connection is "parked" if the sentinel has fetched it on behalf of a loop that is behind, and
// the loop has not yet seen it.
class ConnectionRegistry {
 public:
  // An idle connection, as it was when the sentinel looked.
  struct Idle {
    std::shared_ptr<TrackedConnection> tracked;
    uint32_t idle_period = 0;
    Millis since = 0;  // When its request arrived, if it has one.
  };

  // `poller` is the loop's epoll set. `wake_loop` tells the loop, from the sentinel's thread, that
  // take_gone() or take_parked() has something.
  ConnectionRegistry(const Settings& settings, LoopTable& table, ProcessRecord& process, int poller,
                     std::function<void()> wake_loop);

  const Settings& settings() const { return settings_; }
  bool has_other_loops() const { return table_.loops().size() > 1; }
  LoopTable& table() const { return table_; }
  ProcessRecord& process() const { return process_; }
  LoopRecord& loop_record() const { return loop_record_; }

  // From the loop.
  // Once the loop may take its connections.
  void open_port(const std::shared_ptr<ListeningPort>& port);
  // Both close descriptors of the port, once the sentinel can no longer use them.
  void stop_accepting(ListeningPort& port);
  void close_port(ListeningPort& port);
  std::shared_ptr<TrackedConnection> add(int fd, std::shared_ptr<const ListeningPort> port);
  // For one that has been passed here. Null if it has TLS that this port cannot carry on.
  std::shared_ptr<TrackedConnection> add(const Passed& connection,
                                         std::shared_ptr<const ListeningPort> port);
  // Must come before the descriptor is closed.
  void remove(TrackedConnection& tracked);
  std::shared_ptr<TrackedConnection> find(int fd);
  // Those that the sentinel has passed on or refused. The loop must still close their descriptors.
  std::vector<std::shared_ptr<TrackedConnection>> take_gone();
  std::vector<Passed> take_parked(const ListeningPort& port);
  // The addresses that a connection had, if it is gone and the loop has not yet closed it.
  struct Ends {
    io::Address local;
    io::Address peer;
  };
  std::optional<Ends> former_ends(int fd);

  // From either thread.
  // Sends a new connection to the loop that should have it. False if that is this one.
  bool pass_on_new(const ListeningPort& port, int fd);
  // Whether the loops together have more than `limit` connections each. One loop may well have
  // more, since a connection that moves is never dropped.
  bool are_loops_overfull(const ListeningPort& port, double limit) const;
  // Gives a new connection, which has been added here and is over `limit`, a place in a loop that
  // has room. False if none has.
  bool pass_on_excess(const ListeningPort& port, int fd, double limit);
  std::vector<Idle> idle();
  // TrackedConnection::peek(), or empty if the loop has used the connection since it was seen.
  std::string_view peek(const Idle& connection, std::span<char> room);
  // Passes a connection to another loop, unless this loop has used it since it was seen. One with
  // TLS goes only to this process's own generation.
  bool hand_over(const Idle& connection, int loop);
  // Hands every idle connection to this loop's next process. `overflow` is offered those for which
  // the queue has no room.
  using OnOverflow = std::function<bool(const Overflow&, std::span<const int> descriptors)>;
  void evacuate(const OnOverflow& overflow = {});

  // From the sentinel.
  // Parks the connections that wait in the loop's queues and backlogs, where the time that their
  // requests have waited cannot be measured.
  void park_arrivals();
  // The idle connections on which a request has arrived, the oldest first.
  std::vector<Idle> waiting(Millis time);
  // Like hand_over(), but the caller gets the socket, and the bytes that say `answer` on it.
  // Nothing may be sent after them.
  struct Taken {
    Fd socket;
    std::string answer;
  };
  Taken take(const Idle& connection, std::string_view answer);
  // The request whose callback has this heartbeat, or else some that are in flight.
  std::string describe_requests(uint64_t beat);

 private:
  struct Entry {
    std::shared_ptr<TrackedConnection> tracked;
    Passed parked;  // Until the loop has it.
    bool watched = false;
    Idle seen;  // The last request that waiting() found.
  };
  using Entries = std::unordered_map<int, Entry>;

  struct OpenPort {
    std::shared_ptr<const ListeningPort> port;
    int listener;  // Borrowed from the port, like `queue`. -1 if there is none.
    int queue;
  };

  struct Shared {
    std::vector<OpenPort> ports;
    Entries entries;  // By descriptor.
    std::vector<int> parked;
    std::vector<std::shared_ptr<TrackedConnection>> gone;
    std::unordered_map<int, Ends> former_ends;
    bool all_watched = true;  // Every entry is in the sentinel's epoll set.
    bool evacuating = false;
  };

  void insert(Shared& shared, Entry entry);
  std::shared_ptr<TrackedConnection> admit(int fd, std::shared_ptr<const ListeningPort> port,
                                           History history, std::shared_ptr<io::PortableTls> tls);
  bool is_superseded() const;
  bool send_to(int loop, const TrackedConnection& connection, const OnOverflow& overflow = {});
  void park(Shared& shared, Passed connection, const std::shared_ptr<const ListeningPort>& port);
  static bool has_request(Entry& entry, Millis time);
  bool give_up(const Idle& connection, const std::function<bool(int fd)>& pass);
  void unwatch(Entry& entry);
  void erase(Shared& shared, Entries::iterator place);
  void count(const TrackedConnection& connection, int change);

  const Settings settings_;
  LoopTable& table_;
  ProcessRecord& process_;
  LoopRecord& loop_record_;
  const int poller_;
  const std::function<void()> wake_loop_;
  const Fd watched_;  // The sentinel's epoll set. It is empty until the loop first falls behind.
  const Fd placeholder_;  // What a descriptor becomes when its connection is gone.

  ThreadAffinity loop_thread_;
  ThreadAffinity sentinel_thread_;
  Guarded<Shared> shared_;
};

}  // namespace gyre::serve
