#include "inspector/agent.h"

#include <v8-message.h>

#include <csignal>
#include <ranges>

#include "engine/sealed_catch.h"
#include "inspector/debuggee.h"
#include "inspector/v8_text.h"
#include "io/idle_time.h"
#include "io/process/signals.h"
#include "modules/url.h"
#include "serve/loop/this_loop.h"

namespace gyre::inspector {
namespace {

// A program that has ended runs no listeners, so the signals that it caught must end the process.
void stop_catching_ending_signals() {
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
    std::signal(number, SIG_DFL);
    io::restore_default_action(number);
  }
}

}  // namespace

Agent::Agent(Debuggee& debuggee)
    : debuggee_(debuggee),
      realm_(debuggee.realm()),
      inspector_(v8_inspector::V8Inspector::create(realm_.isolate(), this)) {
  io::on_wait = [](bool waiting) { v8::Isolate::GetCurrent()->SetIdle(waiting); };
}

// The sessions call this object while they end.
Agent::~Agent() {
  hooks_ = {};
  ended_.clear();
  std::exchange(sessions_, {}).clear();
  io::on_wait = nullptr;
}

// Not through Realm::enter(): V8 may call at any point of a script, where no tick may run.
engine::MaybeValue Agent::call_hook(const v8::Global<v8::Function>& hook, auto&&... arguments) {
  v8::Isolate* isolate = realm_.isolate();
  if (hook.IsEmpty() || realm_.stopping()) return {};
  v8::EscapableHandleScope scope(isolate);
  const engine::SealedCatch ignored(isolate);
  auto values = engine::all_to_js(isolate, arguments...);
  if (!values) return {};
  return scope.EscapeMaybe(hook.Get(isolate)->Call(realm_.context(), v8::Undefined(isolate),
                                                   values->size(), values->data()));
}

void Agent::add_context(v8::Local<v8::Context> context, std::string_view name,
                        std::string_view origin) {
  const text::Decoded name_chars = decode(name);
  const text::Decoded origin_chars = decode(origin);
  const bool is_default = context == realm_.context();
  inspector_->contextCreated(
      {context, kGroup, view_of(name_chars), view_of(origin_chars),
       byte_view(is_default ? R"({"isDefault":true})" : R"({"isDefault":false})")});
}

Session& Agent::connect(int id, Peer::Kind kind, std::unique_ptr<Peer> peer) {
  return *(sessions_[id] = std::make_shared<Session>(*this, id, kind, std::move(peer)));
}

void Agent::dispatch(int id, std::string_view message) {
  if (const std::shared_ptr<Session> session = find(id)) session->dispatch(message);
}

void Agent::disconnect(int id) {
  const auto entry = sessions_.extract(id);
  if (!entry) return;
  const std::shared_ptr<Session>& session = entry.mapped();
  session->mute();
  if (session->kind() == Peer::Kind::kRelay) release();
  // The message that it is sending may be older than the command that it is running.
  if (session->is_sending()) {
    ended_.push_back(session);
    debuggee_.target()->post([](Debuggee&) {});  // Brings the loop to drop_ended_sessions().
  }
  call_hook(hooks_.on_disconnect, id);
}

std::shared_ptr<Session> Agent::find(int id) const {
  const auto found = sessions_.find(id);
  return found == sessions_.end() ? nullptr : found->second;
}

std::vector<std::shared_ptr<Session>> Agent::sessions() const {
  return sessions_ | std::views::values | std::ranges::to<std::vector>();
}

bool Agent::has_session(const std::function<bool(const Session&)>& matches) const {
  return std::ranges::any_of(sessions_, [&](const auto& entry) { return matches(*entry.second); });
}

bool Agent::has_client() const {
  return has_session([](const Session& session) { return session.kind() == Peer::Kind::kSocket; });
}

bool Agent::pass_to_library(int session, std::string_view message) {
  engine::Value answered;
  return call_hook(hooks_.on_command, session, message).ToLocal(&answered) && answered->IsTrue();
}

void Agent::warn_of_exposure() { call_hook(hooks_.on_exposed); }

void Agent::hold_until(const std::function<bool()>& is_over) {
  // A thread of the program that pauses this one, as an error reporter's does, causes a real stall.
  const bool reports = debuggee_.target()->is_main() && !reported_as_paused_ &&
                       (waiting_for_debugger_ || has_client());
  if (reports) serve::set_paused_in_debugger(reported_as_paused_ = true);
  debuggee_.attend_until(is_over);
  if (reports) serve::set_paused_in_debugger(reported_as_paused_ = false);
}

void Agent::runMessageLoopOnPause(int) {
  paused_ = true;
  hold_until([this] { return !paused_ || !has_session(&Session::debugs_from_outside); });
  paused_ = false;
}

void Agent::wait_for_debugger(const std::function<bool()>& is_wanted) {
  waiting_for_debugger_ = true;
  for (const auto& session : sessions()) session->announce_waiting_for_debugger();
  hold_until([&] { return !waiting_for_debugger_ || !is_wanted(); });
  waiting_for_debugger_ = false;
}

void Agent::release() {
  waiting_for_debugger_ = false;
  was_released_ = true;
}

void Agent::pause_on_next_call() {
  for (const auto& session : sessions()) session->pause_on_next_call();
}

void Agent::report_uncaught(engine::Value exception) {
  const v8::Local<v8::Context> context = realm_.context();
  const auto message = v8::Exception::CreateMessage(realm_.isolate(), exception);
  const auto text = engine::from_js<std::string>(realm_.isolate(), message->Get()).value_or("");
  const auto name =
      engine::from_js<std::string>(realm_.isolate(), message->GetScriptResourceName()).value_or("");
  const std::string url = name.starts_with('/') ? modules::path_to_url(name) : name;
  inspector_->exceptionThrown(context, byte_view("Uncaught"), exception, view_of(decode(text)),
                              view_of(decode(url)), message->GetLineNumber(context).FromMaybe(0),
                              message->GetStartColumn() + 1, nullptr,
                              message->GetScriptOrigin().ScriptId());
}

void Agent::wait_for_disconnect() {
  const auto delays_ending = [](const Session& session) {
    return session.delays_ending() && session.kind() != Peer::Kind::kSameThread;
  };
  if (has_client()) {
    if (debuggee_.target()->is_main()) stop_catching_ending_signals();
    std::fputs("Waiting for the debugger to disconnect...\n", stderr);
  }
  if (has_session(delays_ending)) {
    for (const auto& session : sessions()) session->announce_waiting_for_disconnect();
    hold_until([&] { return !has_session(delays_ending); });
  }
  if (!has_client()) return;
  inspector_->contextDestroyed(realm_.context());
  hold_until([this] { return !has_client(); });
}

void Agent::installAdditionalCommandLineAPI(v8::Local<v8::Context>, v8::Local<v8::Object> target) {
  call_hook(hooks_.on_command_line, target);
}

double Agent::currentTimeMS() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::milli>(now).count();
}

void Agent::startRepeatingTimer(double seconds, TimerCallback callback, void* data) {
  const auto period_ms = static_cast<uint64_t>(std::max(1.0, seconds * 1000));
  // The callback may cancel its own timer, and this task with it.
  const auto tick = [isolate = realm_.isolate(), callback, data] {
    const v8::HandleScope scope(isolate);
    callback(data);
  };
  timers_.erase(data);
  timers_.try_emplace(data, realm_.loop(), tick).first->second.start(period_ms, period_ms);
}

void Agent::maxAsyncCallStackDepthChanged(int depth) {
  call_hook(hooks_.on_async_stacks, depth > 0);
}

Agent::Text Agent::resourceNameToUrl(const v8_inspector::StringView& name) {
  const std::string path = to_utf8(name);
  if (!path.starts_with('/')) return nullptr;
  return v8_inspector::StringBuffer::create(byte_view(modules::path_to_url(path)));
}

}  // namespace gyre::inspector
