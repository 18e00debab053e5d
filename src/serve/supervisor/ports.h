#pragma once

#include <deque>
#include <map>
#include <optional>

#include "serve/protocol.h"
#include "serve/queue.h"
#include "serve/supervisor/socket_file.h"

namespace gyre::serve {

// The sockets that loops listen on, with their queues. They are held here, so that a connection
// waits and is not refused while a loop is being replaced.
class SharedPorts {
 public:
  explicit SharedPorts(LoopTable& table) : table_(table), queue_count_(table.loops().size()) {}

  // Binds, unless another loop has. A relative path is taken from `directory`. Returns the port's
  // number or a negative errno.
  int obtain(const PortRequest& request, const std::filesystem::path& directory);
  // "127.0.0.1:80", or a path.
  std::string name(int port) const;

  // What goes with a PortGrant. Each generation has its own secret, so a reload ends TLS sessions.
  PortSecret secret(int port, int generation);
  std::vector<int> descriptors(int port, int loop) const;
  // Gives every port a queue for each of so many loops. Queues are never taken away.
  Result<void> make_queues(size_t loops);
  size_t queue_count() const { return queue_count_; }
  std::vector<int> queue_writers(int port) const;

  // Closes the other ports, and forgets the secrets of earlier generations.
  void keep_only(Ports wanted, int generation);
  // Closes the supervisor's copies of the sockets. The loops' copies and the queues stay open.
  void stop_listening();
  void restore_files();

  // Keeps a connection that did not fit in a loop's queue, until move_stranded() finds room.
  void hold(int port, int loop, Passed connection);
  bool is_holding() const;
  // Moves connections out of the queues that no process is reading. With `sticky`, they wait for
  // their own loop unless it has been scaled away.
  void move_stranded(bool sticky);
  bool has_waiting_clients() const;

 private:
  struct Queue {
    Fd writer;
    Fd reader;
    std::deque<Passed> overflow;
  };

  struct Entry {
    PortRequest request;
    std::map<int, PortSecret> secrets;
    Fd listener;
    bool is_activated = false;  // Then the service manager keeps listening after gyre has gone.
    std::optional<SocketFile> file;
    std::deque<Queue> queues;
  };

  int bind(Entry& entry, int port, const io::Address& address,
           const std::filesystem::path& directory);
  int make_queues(Entry& entry, size_t loops);
  bool is_read(int port, int loop) const;
  std::optional<int> choose_loop(int port, int connection, bool sticky) const;
  void move_stranded(int port, int loop, bool sticky);

  LoopTable& table_;
  size_t queue_count_;
  bool is_stopping_ = false;
  std::array<std::unique_ptr<Entry>, kMostPorts> entries_;
};

}  // namespace gyre::serve
