#pragma once

#include "runtime/realm.h"
#include "serve/loop/membership.h"
#include "serve/loop/sentinel.h"

namespace gyre::bindings {

// Joins the main thread's realm to src/serve. It lasts until the process ends.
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
  serve::Sentinel& sentinel() { return sentinel_; }

  // `listener` is told whether other loops will take the connections.
  void on_told_to_leave(runtime::Callback listener) { on_told_to_leave_ = std::move(listener); }
  // The ports to ask when connections have been parked.
  void add_port(runtime::ResourceId id) { ports_.push_back(id); }

 private:
  void post(io::Task task) { mailbox_->post(std::move(task)); }
  void collect_from_sentinel();
  void sample_heap();
  void capture_stack();
  serve::StallWatchdog::Hooks watchdog_hooks();
  serve::Sentinel::Hooks sentinel_hooks();

  runtime::Realm& realm_;
  serve::Membership& membership_;
  const std::shared_ptr<io::Mailbox> mailbox_;
  runtime::Callback on_told_to_leave_;
  std::vector<runtime::ResourceId> ports_;
  serve::ConnectionRegistry registry_;
  serve::StallWatchdog watchdog_;
  serve::Sentinel sentinel_;
};

}  // namespace gyre::bindings
