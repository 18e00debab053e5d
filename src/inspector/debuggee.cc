#include "inspector/debuggee.h"

#include <format>
#include <future>

#include "engine/sealed_catch.h"
#include "inspector/flags.h"
#include "inspector/roster.h"
#include "inspector/server/server.h"
#include "inspector/user_signal.h"
#include "io/process/signals.h"
#include "runtime/diagnostics/profile_files.h"
#include "runtime/version.h"
#include "serve/loop/this_loop.h"

namespace gyre::inspector {
namespace {

// A worker that is blocked in a system call cannot be interrupted, and loses its coverage.
constexpr std::chrono::seconds kPatience(2);

thread_local Debuggee* own = nullptr;

}  // namespace

Debuggee::Debuggee() = default;

Debuggee::~Debuggee() {
  if (!target_) return;
  own = nullptr;
  server_.reset();
  roster::remove(*target_);
  finish_coverage();  // A worker that was terminated has not done so itself.
  target_->end();
}

Debuggee* Debuggee::current() { return own; }

bool Debuggee::enlist(runtime::Realm& realm, Target::Facts facts,
                      v8::Local<v8::Function> load_library) {
  realm_ = &realm;
  target_ = std::make_shared<Target>(realm, std::move(facts));
  load_library_.Reset(realm.isolate(), load_library);
  endpoint_ = endpoint_from_flags(realm.launch()).value_or(Endpoint());
  // Each loop is a target of its own.
  if (endpoint_.port != 0) endpoint_.port += serve::this_loop_index().value_or(0);
  own = this;
  const bool is_held = roster::add(target_);
  if (target_->is_main() && !has_flag(realm_->launch(), "--disable-sigusr1")) open_on_user_signal();
  return is_held;
}

Agent& Debuggee::agent() {
  if (agent_) return *agent_;
  v8::Isolate* isolate = realm_->isolate();
  const v8::HandleScope scope(isolate);
  agent_ = std::make_unique<Agent>(*this);
  const std::string name = target_->is_main()
                               ? std::format("{}[{}]", realm_->launch().program, ::getpid())
                               : std::format("Worker[{}]", target_->facts().thread_id);
  agent_->add_context(realm_->context(), name, "");
  for (const NamedContext& each : std::exchange(contexts_, {})) {
    if (!each.context.IsEmpty())
      agent_->add_context(each.context.Get(isolate), each.name, each.origin);
  }
  return *agent_;
}

void Debuggee::add_context(v8::Local<v8::Context> context, std::string name, std::string origin) {
  if (agent_) return agent_->add_context(context, name, origin);
  if (contexts_.size() == contexts_.capacity()) {
    std::erase_if(contexts_, [](const NamedContext& each) { return each.context.IsEmpty(); });
    contexts_.reserve(2 * contexts_.size());
  }
  contexts_.push_back({{realm_->isolate(), context}, std::move(name), std::move(origin)});
  contexts_.back().context.SetWeak();
}

void Debuggee::load_library() {
  if (load_library_.IsEmpty() || realm_->stopping()) return;
  v8::Isolate* isolate = realm_->isolate();
  const v8::HandleScope scope(isolate);
  const engine::SealedCatch ignored(isolate);
  const v8::Local<v8::Function> load = std::exchange(load_library_, {}).Get(isolate);
  std::ignore = load->Call(realm_->context(), v8::Undefined(isolate), 0, nullptr);
}

void Debuggee::connect(int session, Peer::Kind kind, std::unique_ptr<Peer> peer) {
  agent();
  load_library();
  Session& connected = agent_->connect(session, kind, std::move(peer));
  if (kind == Peer::Kind::kSocket && target_->is_main() &&
      has_flag(realm_->launch(), "--experimental-worker-inspection")) {
    connected.workers().discover(has_flag(realm_->launch(), "--inspect-brk") ||
                                 has_flag(realm_->launch(), "--inspect-wait"));
  }
}

bool Debuggee::is_watched() const {
  return server_ || (agent_ && agent_->session_count() > (coverage_ ? 1 : 0));
}

Result<void> Debuggee::open() {
  if (server_) return {};
  const Target::Facts& facts = target_->facts();
  const std::optional<int> loop = serve::this_loop_index();
  Listing listing{.title = loop ? std::format("{} (loop {})", facts.name, *loop) : facts.name,
                  .url = facts.url,
                  .node_version = std::string(runtime::kNodeApiVersion),
                  .is_public = publishes_by(realm_->launch(), "http")};
  server_ = GYRE_TRY(Server::open(endpoint_, std::move(listing), target_));
  endpoint_.port = server_->port();
  if (publishes_by(realm_->launch(), "stderr"))
    std::fprintf(stderr, "Debugger listening on %s\n", server_->url().c_str());
  agent();
  load_library();
  if (!server_ || server_->is_loopback()) return {};
  // The warning would come only after any wait for a debugger, and never with --no-warnings.
  std::fprintf(stderr, "Anyone who can reach %s can run code in this process.\n",
               endpoint_.text().c_str());
  agent_->warn_of_exposure();
  return {};
}

void Debuggee::close() {
  server_.reset();
  attend();
}

std::optional<std::string> Debuggee::url() const {
  return server_ ? std::optional(server_->url()) : std::nullopt;
}

void Debuggee::start_coverage(std::string folder) {
  if (coverage_) return coverage_->move_to(std::move(folder));
  coverage_ = std::make_unique<Coverage>(agent(), std::move(folder));
}

void Debuggee::finish_coverage() {
  if (!coverage_) return;
  const v8::HandleScope scope(realm_->isolate());
  if (const Result<void> written = coverage_->write(); !written)
    std::fprintf(stderr, "Cannot write coverage: %s\n", written.error().message.c_str());
  coverage_.reset();
  if (!target_->is_main()) return;

  // A task that is dropped breaks its promise, which ends the wait too.
  std::vector<std::future<void>> finished;
  for (const auto& worker : roster::workers()) {
    std::promise<void> promise;
    finished.push_back(promise.get_future());
    worker->post([promise = std::move(promise)](Debuggee& each) { each.finish_coverage(); });
  }
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  for (const auto& each : finished) each.wait_until(deadline);
}

bool Debuggee::run_next_task() {
  Target::Task task = target_->take();
  if (!task) return false;
  const v8::HandleScope scope(realm_->isolate());
  const bool outer = std::exchange(attending_, true);
  task(*this);
  attending_ = outer;
  // An evaluation that called process.exit() has ended only itself.
  if (realm_->stopping()) realm_->isolate()->TerminateExecution();
  return true;
}

void Debuggee::attend() {
  while (!attending_ && !realm_->stopping() && run_next_task()) continue;
}

void Debuggee::attend_from_loop() {
  const v8::HandleScope scope(realm_->isolate());
  if (agent_) agent_->drop_ended_sessions();
  attend();
  realm_->settle();
}

void Debuggee::attend_until(const std::function<bool()>& is_over) {
  while (!realm_->stopping() && !is_over()) {
    // A signal that waits for the profiles cannot interrupt a realm that is held here.
    if (io::ending_signal_pending()) runtime::ProfileFiles::finish_all();
    if (!run_next_task()) target_->await_task();
  }
  target_->call_again();
}

}  // namespace gyre::inspector
