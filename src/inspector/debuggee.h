#pragma once

#include "inspector/agent.h"
#include "inspector/coverage.h"
#include "inspector/server/endpoint.h"

namespace gyre::inspector {

class Server;

// A realm as something that can be debugged. It is kept in Realm::state(). Until a debugger or
// coverage is wanted it is only an inbox and a list of contexts: V8's inspector does not exist.
class Debuggee {
 public:
  Debuggee();
  ~Debuggee();

  // Of this thread. Null before enlist() and once the realm has ended.
  static Debuggee* current();

  // `load_library` loads the part of the inspector that is in lib/, which then calls
  // Agent::set_hooks(). Returns whether a debugger wants this worker to wait.
  bool enlist(runtime::Realm& realm, Target::Facts facts, v8::Local<v8::Function> load_library);
  runtime::Realm& realm() const { return *realm_; }
  const std::shared_ptr<Target>& target() const { return target_; }

  // It is made on first use.
  Agent& agent();
  void add_context(v8::Local<v8::Context> context, std::string name, std::string origin);
  void connect(int session, Peer::Kind kind, std::unique_ptr<Peer> peer);
  // Whether a debugger is there, or may come and want to see what was logged before.
  bool is_watched() const;

  // Where open() listens. The flags set it, and scripts may change it.
  Endpoint& endpoint() { return endpoint_; }
  // Starts the server, and prints its URL. An error's message is a line for the user.
  Result<void> open();
  void close();
  std::optional<std::string> url() const;

  void start_coverage(std::string folder);
  // Null unless it has been started, and not stopped.
  Coverage* coverage() const { return coverage_.get(); }
  void stop_coverage() { coverage_.reset(); }
  // Writes the last file. On the main thread it also waits for those of the workers.
  void finish_coverage();

  // Runs the target's tasks, unless one is running already.
  void attend();
  // The same from the top of the loop, where ticks and microtasks may follow.
  void attend_from_loop();
  // Blocks, and runs the target's tasks, until `is_over` or the realm is stopped.
  void attend_until(const std::function<bool()>& is_over);

 private:
  struct NamedContext {
    v8::Global<v8::Context> context;  // Weak.
    std::string name;
    std::string origin;
  };

  bool run_next_task();
  void load_library();

  runtime::Realm* realm_ = nullptr;
  std::shared_ptr<Target> target_;
  v8::Global<v8::Function> load_library_;
  Endpoint endpoint_;
  // Those that were made before the agent.
  std::vector<NamedContext> contexts_;
  bool attending_ = false;
  std::unique_ptr<Agent> agent_;
  std::unique_ptr<Coverage> coverage_;
  std::unique_ptr<Server> server_;
};

}  // namespace gyre::inspector
