#pragma once

#include <memory>

#include "serve/board.h"
#include "serve/loop/ticket.h"
#include "serve/protocol.h"

namespace gyre::serve {

class MetricsThread;

// A loop's ties to the rest of the server: to its supervisor, or with none, to a board and a
// metrics server of its own.
class Membership {
 public:
  static bool is_supervised();
  // It changes the environment, so it comes before any thread starts. Sets `settings.loops` to the
  // supervisor's count.
  static Result<std::unique_ptr<Membership>> establish(Settings settings);
  ~Membership();

  const Settings& settings() const { return settings_; }
  Board& board() const { return *board_; }
  Seat& seat() const { return *seat_; }
  // -1 with no supervisor.
  int lifeline() const { return control_.get(); }

  // From the loop. The port's listener is bound, and the supervisor's answer comes at once. A
  // failure is a negative errno.
  std::expected<std::shared_ptr<Port>, int> request_port(const PortRequest& request);
  void release_port(const Port& port);
  // From any thread.
  void publish(const Stall& stall);

 private:
  Membership();
  bool send(Message message, int flags);

  Settings settings_;
  std::unique_ptr<Board> board_;
  Seat* seat_ = nullptr;
  Fd control_;
  std::unique_ptr<MetricsThread> metrics_;
};

}  // namespace gyre::serve
