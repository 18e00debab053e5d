#pragma once

#include <map>
#include <set>

#include "inspector/command.h"
#include "inspector/target.h"

namespace gyre::inspector {

class Session;

// Lets a session with the main thread debug the workers too. VS Code asks for that through the
// NodeWorker domain, which wraps each of a worker's messages in one of its own. DevTools asks
// through the Target domain, in which a worker's messages carry a "sessionId".
class WorkerRelay {
 public:
  WorkerRelay(Session& session, std::shared_ptr<Target> main);
  WorkerRelay(const WorkerRelay&) = delete;
  ~WorkerRelay();

  // These two answer a command of their domain.
  void handle_node_worker(const Command& command);
  void handle_target(const Command& command);
  // Passes on a command that has a "sessionId".
  void forward(const Command& command, std::string_view message);

  // Announces workers in the Target domain.
  void discover(bool holds_new_workers);
  void add(const std::shared_ptr<Target>& worker, bool is_held);

 private:
  enum class Domain { kNodeWorker, kTarget };
  struct Attachment {
    Domain domain;
    int thread_id;
    std::unique_ptr<Link> link;
  };

  void update_watch();
  bool is_attached(Domain domain, const Target& worker) const;
  std::string attach(Domain domain, const std::shared_ptr<Target>& worker, bool is_held);
  void detach(const std::string& id);
  void receive(const std::string& id, std::optional<std::string> message);

  Session& session_;
  std::shared_ptr<Target> main_;
  // Each is set while it is on, and says whether new workers wait.
  std::optional<bool> node_worker_;
  std::optional<bool> auto_attach_;
  std::optional<bool> discovery_;
  std::set<int> announced_;
  std::map<std::string, Attachment> attachments_;
};

}  // namespace gyre::inspector
