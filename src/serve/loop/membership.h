#pragma once

#include <functional>
#include <memory>

#include "base/guarded.h"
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
  int index() const { return process_->loop; }
  // Readable when there is an order, and hangs up when the supervisor dies. -1 with no supervisor.
  int supervisor_fd() const { return orders_.get(); }

  // From the loop. The port's listener is bound, and the supervisor's answer comes at once. A
  // failure is a negative errno.
  std::expected<std::shared_ptr<ListeningPort>, int> request_port(const PortRequest& request);
  void release_port(const ListeningPort& port);
  // From any thread.
  void publish(const Stall& stall);
  // For Companion::on_news(). It never blocks, and is dropped if the supervisor is behind.
  void tell(std::string_view news);
  void announce(Progress progress);
  // Waits until the supervisor has room for it.
  bool send_overflow(const Overflow& overflow, std::span<const int> descriptors);

  // For Controls::ask(). The handler runs on the sentinel's thread, so even while the loop is
  // blocked. The reply may be given later, from any thread.
  using Reply = std::move_only_function<void(std::string_view)>;
  using OnQuestion = std::function<void(std::string question, Reply)>;
  void on_question(OnQuestion handler) { *on_question_.lock() = std::move(handler); }
  // From the sentinel.
  void take_orders();

 private:
  Membership();
  bool send(LoopMessage message, int flags, std::span<const int> descriptors = {});
  void answer(Question question, const Fd& parcel);

  Settings settings_;
  std::unique_ptr<LoopTable> table_;
  ProcessRecord* process_ = nullptr;
  Fd control_;
  Fd orders_;
  // Locked from a request until its grant is here, so that no MoreQueues falls between the two.
  Guarded<std::array<std::weak_ptr<ListeningPort>, kMostPorts>> ports_;
  Guarded<OnQuestion> on_question_;
  std::unique_ptr<MetricsThread> metrics_;
};

}  // namespace gyre::serve
