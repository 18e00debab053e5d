#pragma once

#include <map>

#include "inspector/session.h"
#include "io/timer.h"
#include "runtime/realm.h"

namespace gyre::inspector {

// What lib/tools/inspector does for an agent.
struct LibraryHooks {
  v8::Global<v8::Function> on_command;
  v8::Global<v8::Function> on_disconnect;
  v8::Global<v8::Function> on_async_stacks;
  v8::Global<v8::Function> on_command_line;
  v8::Global<v8::Function> on_exposed;
};

// V8's inspector for one realm, with its sessions. It holds the realm still for them: at a
// breakpoint, before the program starts, and after it ends.
class Agent final : private v8_inspector::V8InspectorClient {
 public:
  // All of a realm's contexts are in one group.
  static constexpr int kGroup = 1;

  explicit Agent(Debuggee& debuggee);
  ~Agent() override;

  Debuggee& debuggee() const { return debuggee_; }
  v8_inspector::V8Inspector& v8() const { return *inspector_; }
  void set_hooks(LibraryHooks hooks) { hooks_ = std::move(hooks); }

  void add_context(v8::Local<v8::Context> context, std::string_view name, std::string_view origin);

  Session& connect(int id, Peer::Kind kind, std::unique_ptr<Peer> peer);
  // These three ignore a session that has ended.
  void dispatch(int id, std::string_view message);
  void disconnect(int id);
  std::shared_ptr<Session> find(int id) const;
  // From the top of the loop.
  void drop_ended_sessions() { std::exchange(ended_, {}).clear(); }
  // Whether any session is over a socket.
  bool has_client() const;
  size_t session_count() const { return sessions_.size(); }
  // Returns whether the library has the command, and has answered it.
  bool pass_to_library(int session, std::string_view message);

  void warn_of_exposure();

  // Blocks until a client sends Runtime.runIfWaitingForDebugger, or `is_wanted` turns false.
  void wait_for_debugger(const std::function<bool()>& is_wanted);
  // Whether a client has ever said to go on.
  bool was_released() const { return was_released_; }
  bool is_waiting_for_debugger() const { return waiting_for_debugger_; }
  void pause_on_next_call();
  void report_uncaught(engine::Value exception);
  // When the program has ended: lets the clients finish, as one that is taking a profile must.
  void wait_for_disconnect();

 private:
  // The sessions as they are now. Calling one may end any of them.
  std::vector<std::shared_ptr<Session>> sessions() const;
  bool has_session(const std::function<bool(const Session&)>& matches) const;
  void hold_until(const std::function<bool()>& is_over);
  engine::MaybeValue call_hook(const v8::Global<v8::Function>& hook, auto&&... arguments);

  void runMessageLoopOnPause(int group) override;
  void quitMessageLoopOnPause() override { paused_ = false; }
  void release();
  void runIfWaitingForDebugger(int) override { release(); }
  v8::Local<v8::Context> ensureDefaultContextInGroup(int) override { return realm_.context(); }
  void installAdditionalCommandLineAPI(v8::Local<v8::Context> context,
                                       v8::Local<v8::Object> target) override;
  double currentTimeMS() override;
  void startRepeatingTimer(double seconds, TimerCallback callback, void* data) override;
  void cancelTimer(void* data) override { timers_.erase(data); }
  void maxAsyncCallStackDepthChanged(int depth) override;
  Text resourceNameToUrl(const v8_inspector::StringView& name) override;

  Debuggee& debuggee_;
  runtime::Realm& realm_;
  LibraryHooks hooks_;
  std::map<void*, io::Timer> timers_;
  bool paused_ = false;
  bool waiting_for_debugger_ = false;
  bool was_released_ = false;
  bool reported_as_paused_ = false;
  std::unique_ptr<v8_inspector::V8Inspector> inspector_;
  std::map<int, std::shared_ptr<Session>> sessions_;
  // Sessions that ended while V8 was calling them.
  std::vector<std::shared_ptr<Session>> ended_;
};

}  // namespace gyre::inspector
