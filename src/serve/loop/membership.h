#pragma once

#include <memory>

#include "serve/loop/tracked_connection.h"
#include "serve/loop_table.h"
#include "serve/protocol.h"

namespace gyre::serve {

class MetricsThread;

// A loop's ties to the rest of the server: to its supervisor, or with none, to a LoopTable and a
// metrics server of its own.
class Membership {
 public:
  static bool is_supervised();
  // It changes the environment, so it comes before any thread starts. Sets `settings.loops` to the
  // supervisor's count.
  static Result<std::unique_ptr<Membership>> establish(Settings settings);
  ~Membership();

  const Settings& settings() const { return settings_; }
  LoopTable& table() const { return *table_; }
  ProcessRecord& process() const { return *process_; }
  // -1 with no supervisor.
  int supervisor_fd() const { return control_.get(); }

  // From the loop. The port's listener is bound, and the supervisor's answer comes at once. A
  // failure is a negative errno.
  std::expected<std::shared_ptr<ListeningPort>, int> request_port(const PortRequest& request);
  void release_port(const ListeningPort& port);
  // From any thread.
  void publish(const Stall& stall);

 private:
  Membership();
  bool send(LoopMessage message, int flags);

  Settings settings_;
  std::unique_ptr<LoopTable> table_;
  ProcessRecord* process_ = nullptr;
  Fd control_;
  std::unique_ptr<MetricsThread> metrics_;
};

}  // namespace gyre::serve
