#pragma once

#include "connection/heap_reporter.h"
#include "runtime/diagnostics/stack_profile.h"
#include "runtime/realm.h"
#include "serve/loop/membership.h"
#include "serve/loop/stack_sampler.h"

namespace gyre::connection {

// Gives a server's monitor what only the loop's own realm knows: CPU profiles, the stacks of long
// callbacks, its heap, and the application's metrics. It lasts until the process ends.
class LoopReporter {
 public:
  // On the realm's thread. `native_call` is for StackSampler::Hooks.
  LoopReporter(runtime::Realm& realm, serve::Membership& membership,
               std::function<std::string()> native_call);
  LoopReporter(const LoopReporter&) = delete;

  // From the sentinel, at every tick.
  void observe(uint64_t beat, serve::Millis duration);

  // `listener` is to call publish_metrics(), at once or later.
  void on_metrics_wanted(runtime::CallbackOf<> listener) {
    on_metrics_wanted_ = std::move(listener);
  }
  void publish_metrics(std::string_view text);

 private:
  using Reply = serve::Membership::Reply;

  struct Profile {
    uint32_t id = 0;  // Of V8's.
    // Taken as well if the loop is blocked at the start, and then used in its place.
    std::optional<runtime::StackProfile> stacks;
    uint64_t first_beat = 0;
    serve::Millis began = serve::now();
  };

  // These two are for any thread.
  void on_question(std::string_view question, Reply reply);
  // Runs `task`, which must not run JavaScript, on the realm's thread even if a script blocks it.
  void interrupt(io::Task task);

  void run_interruptions();
  std::string start_profile(const std::string& name);
  std::string stop_profile(const std::string& name);
  void sample_profiles();
  void sample_stack();

  runtime::Realm& realm_;
  serve::Membership& membership_;
  const std::shared_ptr<io::Mailbox> mailbox_;
  runtime::CallbackOf<> on_metrics_wanted_;
  std::atomic<bool> are_metrics_wanted_ = false;
  Guarded<std::vector<io::Task>> interruptions_;
  HeapReporter heap_;
  std::map<std::string, Profile> profiles_;  // By the supervisor's names.
  std::atomic<bool> are_profiles_due_ = false;
  serve::StackSampler sampler_;
};

}  // namespace gyre::connection
