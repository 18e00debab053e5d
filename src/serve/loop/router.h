#pragma once

#include "serve/loop/connection_registry.h"

namespace gyre::serve {

// Sends a request that has not begun to the right side of the bulkhead. The loop and its sentinel
// each have one. While no route is suspected, each call costs two loads.
class Router {
 public:
  using Idle = ConnectionRegistry::Idle;

  explicit Router(ConnectionRegistry& registry)
      : registry_(registry),
        process_(registry.process()),
        in_bulkhead_(registry.loop_record().in_bulkhead),
        board_(registry.table().routes()) {}

  // From the loop, just before it would read from a connection, which may then be gone.
  void steer(const std::shared_ptr<TrackedConnection>& connection) {
    if (routes().confined != 0 && !connection->in_use())
      divert({connection, connection->idle_period()});
  }
  // From the loop, as a request begins.
  void count(std::string_view method, std::string_view target) {
    if (routes().used != 0) count(shape_of(method, target));
  }
  // From the sentinel, which would give a waiting request to `chosen`. Returns where it may go
  // instead, or null if it is to stay.
  const ProcessRecord* allow(const Idle& request, const ProcessRecord& chosen);

 private:
  enum class Side { kUnknown, kSlow, kOther };

  const RouteList& routes() {
    board_.refresh(routes_, version_);
    return routes_;
  }
  Side side_of(const Idle& request);
  void divert(const Idle& request);
  void count(const RouteShape& request);

  ConnectionRegistry& registry_;
  ProcessRecord& process_;
  const std::atomic<bool>& in_bulkhead_;
  RouteBoard& board_;
  uint32_t version_ = 0;
  RouteList routes_;
};

}  // namespace gyre::serve
