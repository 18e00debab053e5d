#include "inspector/session.h"

#include "inspector/debuggee.h"
#include "inspector/v8_text.h"
#include "runtime/gate_catch.h"
#include "runtime/script/compile_cache.h"

namespace gyre::inspector {
namespace {

// Those that lib/tools/inspector answers.
constexpr std::string_view kLibraryDomains[] = {"Network", "IO", "DOMStorage"};

}  // namespace

Session::Session(Agent& agent, int id, Peer::Kind kind, std::unique_ptr<Peer> peer)
    : agent_(agent),
      id_(id),
      kind_(kind),
      peer_(std::move(peer)),
      workers_(*this, agent.debuggee().target()),
      v8_session_(agent.v8().connect(Agent::kGroup, this, {},
                                     v8_inspector::ClientTrustLevel::kFullyTrusted,
                                     v8_inspector::SessionPauseState::kNotWaitingForDebugger)) {}

// V8's session sends its last messages while it is destroyed.
Session::~Session() { muted_ = true; }

void Session::dispatch(std::string_view message) {
  // V8 has the words for what is wrong with a malformed message.
  if (const std::optional<Command> command = Command::parse(message)) {
    const std::string_view domain = command->domain();
    if (agent_.debuggee().target()->is_main()) {
      if (!command->session.empty()) return workers_.forward(*command, message);
      if (domain == "NodeWorker") return workers_.handle_node_worker(*command);
      if (domain == "Target") return workers_.handle_target(*command);
    }
    if (domain == "NodeRuntime") return handle_node_runtime(*command);
    if (std::ranges::contains(kLibraryDomains, domain)) {
      if (agent_.pass_to_library(id_, message)) return;
    }
    note_v8_command(*command);
  }
  v8_session_->dispatchProtocolMessage(byte_view(message));
}

void Session::note_v8_command(const Command& command) {
  if (command.method == "Debugger.enable") debugs_ = true;
  if (command.method == "Debugger.disable") debugs_ = false;
  if (command.method == "Debugger.setPauseOnExceptions") runtime::GateCatch::expose_uncaught();
  // Cached bytecode has no counters, and bytecode that has them must not be cached.
  if (command.method == "Profiler.startPreciseCoverage")
    agent_.debuggee().realm().state<runtime::CompileCache>().bypass();
}

void Session::handle_node_runtime(const Command& command) {
  if (command.method == "NodeRuntime.enable") {
    hears_of_waiting_ = true;
    if (agent_.is_waiting_for_debugger()) announce_waiting_for_debugger();
  } else if (command.method == "NodeRuntime.disable") {
    hears_of_waiting_ = false;
  } else if (command.method == "NodeRuntime.notifyWhenWaitingForDisconnect") {
    delays_ending_ = command.flag("enabled");
  } else {
    return send(unknown_method(command));
  }
  send(success(command));
}

void Session::send(std::string message) {
  if (muted_) return;
  sending_++;
  peer_->receive(std::move(message));
  sending_--;
}

void Session::mute() {
  muted_ = true;
  if (debugs_) dispatch(R"({"id":0,"method":"Debugger.disable"})");
}

void Session::pause_on_next_call() {
  v8_session_->schedulePauseOnNextStatement(byte_view("Break on start"), {});
}

void Session::announce_waiting_for_debugger() {
  if (hears_of_waiting_) send(notification("NodeRuntime.waitingForDebugger"));
}

void Session::announce_waiting_for_disconnect() {
  if (delays_ending_) send(notification("NodeRuntime.waitingForDisconnect"));
}

void Session::sendResponse(int, std::unique_ptr<v8_inspector::StringBuffer> message) {
  sendNotification(std::move(message));
}

void Session::sendNotification(std::unique_ptr<v8_inspector::StringBuffer> message) {
  send(to_utf8(message->string()));
}

}  // namespace gyre::inspector
