#pragma once

#include "connection/block_tracer.h"
#include "connection/loop_reporter.h"
#include "runtime/realm.h"
#include "serve/loop/membership.h"
#include "serve/loop/sentinel.h"

namespace gyre::connection {

class Connection;
class MessageReader;
class ServedPort;

// Joins the main thread's realm to src/serve, which knows nothing of V8: it owns the sentinel, and
// does on the loop's thread what the sentinel asks for. It lasts until the process ends.
class ServingHost {
 public:
  // On the realm's thread.
  ServingHost(runtime::Realm& realm, serve::Membership& membership);
  ServingHost(const ServingHost&) = delete;

  // Null unless a flag asked for it.
  static ServingHost* of(runtime::Realm& realm) { return realm.state<ServingHost*>(); }

  runtime::Realm& realm() const { return realm_; }
  serve::Membership& membership() const { return membership_; }
  serve::ConnectionRegistry& registry() { return registry_; }
  serve::Router& router() { return router_; }
  BlockTracer& tracer() { return tracer_; }
  LoopReporter& reporter() { return reporter_; }
  serve::Sentinel& sentinel() { return sentinel_; }

  // `listener` is told whether other loops will take the connections.
  void on_told_to_leave(runtime::CallbackOf<bool> listener) {
    on_told_to_leave_ = std::move(listener);
  }
  // From either thread, as the process ends: gives every idle connection to its successor.
  void leave_for_good();
  // For a port that has begun, or has ceased, to listen.
  void add_port(runtime::ResourceId id);
  void remove_port(runtime::ResourceId id);
  // Shows a connection's requests to the sentinel. The connection may move to another loop only if
  // it is `as_accepted`, by the server that reads it. Returns whether it can, how many requests it
  // has had in other loops, and for how long it has been quiet.
  std::tuple<bool, uint32_t, double> track_requests(MessageReader& reader, Connection& connection,
                                                    bool as_accepted);

 private:
  void post(io::Task task) { mailbox_->post(std::move(task)); }
  void collect_from_sentinel();
  void follow_standing();
  void for_each_port(void (ServedPort::*step)());
  void sample_heap();
  void capture_stack();
  serve::StallWatchdog::Hooks watchdog_hooks();
  serve::Sentinel::Hooks sentinel_hooks();

  runtime::Realm& realm_;
  serve::Membership& membership_;
  const std::shared_ptr<io::Mailbox> mailbox_;
  runtime::CallbackOf<bool> on_told_to_leave_;
  bool was_told_to_leave_ = false;
  std::vector<runtime::ResourceId> ports_;
  serve::ConnectionRegistry registry_;
  serve::Router router_{registry_};
  BlockTracer tracer_{realm_, membership_};
  serve::StallWatchdog watchdog_;
  LoopReporter reporter_;
  serve::Sentinel sentinel_;
};

}  // namespace gyre::connection
