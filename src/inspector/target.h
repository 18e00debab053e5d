#pragma once

// How other threads reach a realm's inspector.

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <string>

#include "base/guarded.h"

namespace gyre::runtime {
class Realm;
}

namespace gyre::inspector {

class Debuggee;

// A realm's inbox. Its tasks run in order on the realm's thread, whether that is waiting in its
// loop, running a script, or paused. It may outlive the realm.
class Target {
 public:
  using Task = std::move_only_function<void(Debuggee&)>;

  struct Facts {
    int thread_id = 0;
    std::string name;
    std::string url;
  };

  Target(runtime::Realm& realm, Facts facts);

  const Facts& facts() const { return facts_; }
  bool is_main() const { return facts_.thread_id == 0; }

  // From any thread. If the realm has ended, or ends first, the task is dropped.
  void post(Task task);

  // The rest is for the realm's thread.
  // Null if there is none.
  Task take();
  // Returns when there is a task, or after a moment.
  void await_task();
  // Has the realm called again if tasks are left.
  void call_again();
  void end();

 private:
  struct Inbox {
    void call_realm() const;

    runtime::Realm* realm = nullptr;
    std::deque<Task> tasks;
  };

  const Facts facts_;
  Guarded<Inbox> inbox_;
  std::condition_variable arrived_;
};

// Where a session's messages go. It is used and destroyed on the target's thread.
class Peer {
 public:
  enum class Kind {
    kSameThread,  // It cannot answer while the realm is paused, so it never keeps it paused.
    kOtherThread,
    kRelay,  // Carries a worker's session inside one with the main thread.
    kSocket,
  };

  virtual ~Peer() = default;
  virtual void receive(std::string message) = 0;
};

// A session with a target, as another thread holds it. Destroying this ends the session.
class Link {
 public:
  // `deliver` is called on the target's thread with each message, and with nothing at the end.
  using Deliver = std::move_only_function<void(std::optional<std::string>)>;

  Link(std::shared_ptr<Target> target, Peer::Kind kind, Deliver deliver);
  Link(const Link&) = delete;
  ~Link();

  void send(std::string message);

 private:
  std::shared_ptr<Target> target_;
  int session_;
};

// Unique in the process.
int new_session_id();

}  // namespace gyre::inspector
