#pragma once

#include <optional>

#include "serve/loop_table.h"
#include "serve/protocol.h"

namespace gyre::serve {

// The sockets that loops listen on, with their queues. They are held here, so that a connection
// waits and is not refused while a loop is being replaced.
class SharedPorts {
 public:
  explicit SharedPorts(LoopTable& table) : table_(table) {}

  // Binds, unless another loop has. Returns the port's number or a negative errno.
  int obtain(const PortRequest& request);
  // What goes with a PortGrant.
  const PortSecret& secret(int port) const { return entries_[port]->secret; }
  std::vector<int> descriptors(int port, int loop) const;
  // Closes the ports whose bits are not set.
  void keep_only(uint64_t wanted);
  // Closes the supervisor's copies of the sockets. The loops' copies and the queues stay open.
  void stop_listening();
  // Moves connections out of the queues that no process is reading.
  void move_stranded();

 private:
  struct Queue {
    Fd writer;
    Fd reader;
  };

  struct Entry {
    Entry() = default;
    Entry(const Entry&) = delete;
    ~Entry() { stop_listening(); }
    void stop_listening();

    PortRequest request;
    PortSecret secret{};
    Fd listener;
    bool is_activated = false;  // Then the service manager keeps listening after gyre has gone.
    std::string file;
    std::vector<Queue> queues;
  };

  static int bind(Entry& entry);
  void move_stranded(Entry& entry, int port, int loop);

  LoopTable& table_;
  std::array<std::unique_ptr<Entry>, kMostPorts> entries_;
};

}  // namespace gyre::serve
