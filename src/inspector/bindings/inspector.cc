// Sessions, the server, coverage, and what lib/ tells V8's inspector.

#include "engine/sealed_catch.h"
#include "inspector/debuggee.h"
#include "inspector/roster.h"
#include "inspector/v8_text.h"

namespace gyre {
namespace {

using Function = v8::Local<v8::Function>;

struct Hooks {
  Function on_command;
  Function on_disconnect;
  Function on_async_stacks;
  Function on_command_line;
  Function on_exposed;
};

}  // namespace

template <>
constexpr auto engine::kFields<Hooks> = std::tuple{
    // For the domains that lib/ has. Returns whether it has answered.
    field("onCommand: (session: number, message: string) => boolean", &Hooks::on_command),
    field("onDisconnect: (session: number) => void", &Hooks::on_disconnect),
    field("onAsyncStacks: (areWanted: boolean) => void", &Hooks::on_async_stacks),
    // Adds to the names that a debugger's console has.
    field("onCommandLine: (names: object) => void", &Hooks::on_command_line),
    // The server listens on more than loopback.
    field("onExposed: () => void", &Hooks::on_exposed)};

template <>
struct engine::Implicit<inspector::Debuggee*> {
  static inspector::Debuggee* get(v8::Isolate* isolate) {
    inspector::Debuggee* debuggee = inspector::Debuggee::current();
    if (!debuggee) isolate->ThrowError("The realm is not a target yet");
    return debuggee;
  }
};

namespace bindings {
namespace {

using inspector::Debuggee, inspector::Peer;

// Gives a session's messages to a function, at whatever point the script is.
class ScriptPeer final : public Peer {
 public:
  ScriptPeer(runtime::Realm& realm, Function listener)
      : realm_(realm), listener_(realm.isolate(), listener) {}

  void receive(std::string message) override {
    v8::Isolate* isolate = realm_.isolate();
    if (realm_.stopping()) return;
    const v8::HandleScope scope(isolate);
    const engine::SealedCatch ignored(isolate);
    engine::Value text;
    if (!engine::to_js(isolate, message).ToLocal(&text)) return;
    std::ignore = listener_.Get(isolate)->Call(realm_.context(), v8::Undefined(isolate), 1, &text);
  }

 private:
  runtime::Realm& realm_;
  v8::Global<v8::Function> listener_;
};

// A worker's session with the main thread.
class MainSession final : public runtime::Resource {
 public:
  MainSession(runtime::Realm& realm, Function listener) : peer_(realm, listener) {}

  void connect(const std::shared_ptr<inspector::Target>& own) {
    link_.emplace(inspector::roster::main_target(), Peer::Kind::kOtherThread,
                  [own, id = id()](std::optional<std::string> message) {
                    if (!message) return;
                    own->post([id, message = *std::move(message)](Debuggee& debuggee) mutable {
                      auto* self =
                          dynamic_cast<MainSession*>(debuggee.realm().resources().find(id));
                      if (self) self->peer_.receive(std::move(message));
                    });
                  });
  }
  void send(std::string message) { link_->send(std::move(message)); }

 private:
  ScriptPeer peer_;
  std::optional<inspector::Link> link_;
};

void set_hooks(Debuggee& debuggee, v8::Isolate* isolate, Hooks hooks) {
  debuggee.agent().set_hooks({{isolate, hooks.on_command},
                              {isolate, hooks.on_disconnect},
                              {isolate, hooks.on_async_stacks},
                              {isolate, hooks.on_command_line},
                              {isolate, hooks.on_exposed}});
}

int connect(Debuggee& debuggee, Function listener) {
  const int id = inspector::new_session_id();
  debuggee.connect(id, Peer::Kind::kSameThread,
                   std::make_unique<ScriptPeer>(debuggee.realm(), listener));
  return id;
}

void dispatch(Debuggee& debuggee, int session, std::string_view message) {
  debuggee.agent().dispatch(session, message);
}

void disconnect(Debuggee& debuggee, int session) { debuggee.agent().disconnect(session); }

void send_to_client(Debuggee& debuggee, int session, std::string message) {
  if (const auto found = debuggee.agent().find(session)) found->send(std::move(message));
}

runtime::ResourceId connect_to_main(Debuggee& debuggee, Function listener) {
  auto owned = std::make_unique<MainSession>(debuggee.realm(), listener);
  MainSession& session = *owned;
  debuggee.realm().resources().add(std::move(owned));
  session.connect(debuggee.target());
  return session.id();
}

Result<void> open(Debuggee& debuggee, const std::optional<std::string>& host,
                  std::optional<int> port) {
  inspector::Endpoint& endpoint = debuggee.endpoint();
  endpoint = {host.value_or(endpoint.host), port.value_or(endpoint.port)};
  return debuggee.open();
}

void close(Debuggee& debuggee) { debuggee.close(); }
std::optional<std::string> url(Debuggee& debuggee) { return debuggee.url(); }
int port(Debuggee& debuggee) { return debuggee.endpoint().port; }
void set_port(Debuggee& debuggee, int number) { debuggee.endpoint().port = number; }

void wait_for_debugger(Debuggee& debuggee) {
  debuggee.agent().wait_for_debugger([&] { return debuggee.url().has_value(); });
}

void wait_for_watcher(Debuggee& debuggee) {
  // The worker is announced before it gets here, and a quick debugger may have answered already.
  if (debuggee.agent().was_released()) return;
  debuggee.agent().wait_for_debugger(inspector::roster::holds_new_workers);
}

void pause_on_next_call(Debuggee& debuggee) { debuggee.agent().pause_on_next_call(); }
void wait_for_disconnect(Debuggee& debuggee) { debuggee.agent().wait_for_disconnect(); }

void report_uncaught(Debuggee& debuggee, engine::Value error) {
  debuggee.agent().report_uncaught(error);
}

bool is_attached(Debuggee& debuggee) { return debuggee.url() && debuggee.agent().has_client(); }
bool is_watched(Debuggee& debuggee) { return debuggee.is_watched(); }

// How many of the functions that join_console() makes are running.
thread_local int joined_calls = 0;

// It is native so that V8 finds the caller at the top of the stack.
void call_both_consoles(const engine::CallInfo& call) {
  v8::Isolate* isolate = call.GetIsolate();
  const v8::Local<v8::Context> context = isolate->GetCurrentContext();
  v8::LocalVector<v8::Value> arguments(isolate);
  for (int i = 0; i < call.Length(); i++) arguments.push_back(call[i]);
  const auto call_method = [&](uint32_t index) {
    engine::Value method;
    return call.Data().As<v8::Array>()->Get(context, index).ToLocal(&method) &&
           !method.As<v8::Function>()
                ->Call(context, call.This(), arguments.size(), arguments.data())
                .IsEmpty();
  };
  const Debuggee* debuggee = Debuggee::current();
  if (debuggee && debuggee->is_watched() && !call_method(0)) return;
  joined_calls++;
  call_method(1);
  joined_calls--;
}

Result<Function> join_console(v8::Isolate* isolate, Function for_debugger, Function own) {
  std::array<engine::Value, 2> methods{for_debugger, own};
  return engine::checked(v8::Function::New(isolate->GetCurrentContext(), call_both_consoles,
                                           v8::Array::New(isolate, methods.data(), methods.size()),
                                           0, v8::ConstructorBehavior::kThrow));
}

bool is_in_joined_call() { return joined_calls > 0; }

// V8 gives its promises the odd numbers.
void* task(int64_t id) { return std::bit_cast<void*>(static_cast<uintptr_t>(id) * 2); }

void task_scheduled(Debuggee& debuggee, int64_t id, std::string_view name) {
  debuggee.agent().v8().asyncTaskScheduled(inspector::view_of(inspector::decode(name)), task(id),
                                           /*recurring=*/true);
}

template <void (v8_inspector::V8Inspector::*kEvent)(void*)>
void task_event(Debuggee& debuggee, int64_t id) {
  (debuggee.agent().v8().*kEvent)(task(id));
}

void start_coverage(Debuggee& debuggee, std::string folder) {
  debuggee.start_coverage(std::move(folder));
}

void add_source_map(Debuggee& debuggee, std::string script, std::string entry) {
  if (auto* coverage = debuggee.coverage())
    coverage->add_source_map(std::move(script), std::move(entry));
}

void count_dropped_mark(Debuggee& debuggee, std::string script) {
  if (auto* coverage = debuggee.coverage()) coverage->count_dropped_mark(std::move(script));
}

Result<void> take_coverage(Debuggee& debuggee) {
  return debuggee.coverage() ? debuggee.coverage()->write() : Result<void>();
}

void stop_coverage(Debuggee& debuggee) { debuggee.stop_coverage(); }
void finish_coverage(Debuggee& debuggee) { debuggee.finish_coverage(); }

Guarded<std::map<std::string, std::string, std::less<>>>& network_resources() {
  static auto* all = new Guarded<std::map<std::string, std::string, std::less<>>>;
  return *all;
}

void put_resource(std::string address, std::string contents) {
  network_resources().lock()->insert_or_assign(std::move(address), std::move(contents));
}

std::optional<std::string> find_resource(std::string_view address) {
  const auto all = network_resources().lock();
  const auto found = all->find(address);
  return found == all->end() ? std::nullopt : std::optional(found->second);
}

using v8_inspector::V8Inspector;

constexpr engine::Export kExports[] = {
    engine::type<Hooks>("Hooks"),
    engine::function<set_hooks>("setHooks(hooks)"),

    // Starts a session with this thread, and returns its number. `listener` gets each message at
    // once, in the middle of whatever caused it. What it throws is lost.
    engine::function<connect>("connect(listener: (message: string) => void)"),
    engine::function<dispatch>("dispatch(session, message)"),
    engine::function<disconnect>("disconnect(session)"),
    // Sends a message from one of lib/'s domains, in any of this thread's sessions.
    engine::function<send_to_client>("sendToClient(session, message)"),
    // Starts a session with the main thread, and returns a resource. `listener` interrupts scripts.
    engine::function<connect_to_main>("connectToMain(listener: (message: string) => void)"),
    engine::function<&MainSession::send>("dispatchToMain(session, message)"),

    // Starts the server and prints its URL. What is left out stays as the flags have it.
    engine::function<open>("open(host?, port?)"),
    engine::function<close>("close()"),
    engine::function<url>("url()"),
    engine::function<port>("port()"),
    engine::function<set_port>("setPort(port)"),

    // Blocks until a client sends Runtime.runIfWaitingForDebugger.
    engine::function<wait_for_debugger>("waitForDebugger()"),
    // The same in a new worker, for as long as a session of the main thread wants it.
    engine::function<wait_for_watcher>("waitForWatcher()"),
    // Pauses in the next JavaScript function that is called.
    engine::function<pause_on_next_call>("pauseOnNextCall()"),
    engine::function<wait_for_disconnect>("waitForDisconnect()"),
    engine::function<report_uncaught>("reportUncaught(error)"),

    // Whether a debugger is connected to the server.
    engine::function<is_attached>("isAttached()"),
    // Whether there is a session or a server.
    engine::function<is_watched>("isWatched()"),
    // Makes a function that calls both, the first only if isWatched().
    engine::function<join_console>("joinConsole(forDebugger: (...args: unknown[]) => unknown, own: "
                                   "(...args: unknown[]) => unknown)"),
    engine::function<is_in_joined_call>("isInJoinedCall()"),

    engine::function<task_scheduled>("taskScheduled(id, name)"),
    engine::function<task_event<&V8Inspector::asyncTaskStarted>>("taskStarted(id)"),
    engine::function<task_event<&V8Inspector::asyncTaskFinished>>("taskFinished(id)"),
    engine::function<task_event<&V8Inspector::asyncTaskCanceled>>("taskCanceled(id)"),

    engine::function<start_coverage>("startCoverage(folder)"),
    // `entry` is the JSON of a value in the coverage file's "source-map-cache".
    engine::function<add_source_map>("addSourceMap(url, entry)"),
    // Makes the script's offsets count the byte order mark that its loader dropped.
    engine::function<count_dropped_mark>("countDroppedMark(url)"),
    // Writes a file now, and counts from 0 again.
    engine::function<take_coverage>("takeCoverage()"),
    engine::function<stop_coverage>("stopCoverage()"),
    // Writes the last file, and on the main thread those of the workers too.
    engine::function<finish_coverage>("finishCoverage()"),

    // What Network.loadNetworkResource can load. All threads share them.
    engine::function<put_resource>("putResource(url, contents)"),
    engine::function<find_resource>("findResource(url)"),
};
const engine::Binding kBinding("inspector", kExports);

}  // namespace
}  // namespace bindings
}  // namespace gyre
