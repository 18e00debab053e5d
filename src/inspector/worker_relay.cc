#include "inspector/worker_relay.h"

#include <format>
#include <ranges>

#include "inspector/debuggee.h"
#include "inspector/roster.h"
#include "serve/json.h"

namespace gyre::inspector {
namespace {

using serve::json_string;

std::string title_and_url(const Target::Facts& worker) {
  const std::string title =
      std::format("[worker {}]{}{}", worker.thread_id, worker.name.empty() ? "" : " ", worker.name);
  return std::format(R"("type":"worker","title":{},"url":{})", json_string(title),
                     json_string(worker.url));
}

std::string target_info(const Target& worker, bool attached) {
  return std::format(R"({{"targetId":"{}",{},"attached":{},"canAccessOpener":true}})",
                     worker.facts().thread_id, title_and_url(worker.facts()), attached);
}

}  // namespace

WorkerRelay::WorkerRelay(Session& session, std::shared_ptr<Target> main)
    : session_(session), main_(std::move(main)) {}

WorkerRelay::~WorkerRelay() { roster::unwatch(session_.id()); }

void WorkerRelay::handle_node_worker(const Command& command) {
  const std::string id = command.text("sessionId");
  if (command.method == "NodeWorker.enable") {
    node_worker_ = command.flag("waitForDebuggerOnStart");
    update_watch();
  } else if (command.method == "NodeWorker.disable") {
    node_worker_.reset();
    update_watch();
    std::erase_if(attachments_,
                  [](const auto& each) { return each.second.domain == Domain::kNodeWorker; });
  } else if (command.method == "NodeWorker.sendMessageToWorker") {
    const auto found = attachments_.find(id);
    if (found != attachments_.end()) found->second.link->send(command.text("message"));
  } else if (command.method == "NodeWorker.detach") {
    detach(id);
  } else {
    return session_.send(unknown_method(command));
  }
  session_.send(success(command));
}

void WorkerRelay::handle_target(const Command& command) {
  if (command.method == "Target.setAutoAttach") {
    auto_attach_.reset();
    if (command.flag("autoAttach")) auto_attach_ = command.flag("waitForDebuggerOnStart");
    update_watch();
  } else if (command.method == "Target.setDiscoverTargets") {
    discovery_.reset();
    if (command.flag("discover")) discovery_ = false;
    update_watch();
  } else if (command.method == "Target.getTargets") {
    std::string list;
    for (const auto& worker : roster::workers()) {
      list +=
          (list.empty() ? "" : ",") + target_info(*worker, is_attached(Domain::kTarget, *worker));
    }
    return session_.send(success(command, R"({"targetInfos":[)" + list + "]}"));
  } else if (command.method == "Target.attachToTarget") {
    for (const auto& worker : roster::workers()) {
      if (std::to_string(worker->facts().thread_id) != command.text("targetId")) continue;
      const std::string id = attach(Domain::kTarget, worker, false);
      return session_.send(success(command, R"({"sessionId":")" + id + "\"}"));
    }
    return session_.send(failure(command, "No target with given id found"));
  } else if (command.method == "Target.detachFromTarget") {
    detach(command.text("sessionId"));
  } else {
    return session_.send(unknown_method(command));
  }
  session_.send(success(command));
}

void WorkerRelay::forward(const Command& command, std::string_view message) {
  const auto found = attachments_.find(command.session);
  if (found == attachments_.end()) return session_.send(failure(command, "Session not found"));
  found->second.link->send(std::string(message));
}

void WorkerRelay::discover(bool holds_new_workers) {
  discovery_ = holds_new_workers;
  update_watch();
}

void WorkerRelay::update_watch() {
  if (!node_worker_ && !auto_attach_ && !discovery_) return roster::unwatch(session_.id());
  const bool holds = node_worker_ == true || auto_attach_ == true || discovery_ == true;
  for (const auto& worker : roster::watch(session_.id(), holds)) add(worker, discovery_ == true);
}

void WorkerRelay::add(const std::shared_ptr<Target>& worker, bool is_held) {
  const int thread_id = worker->facts().thread_id;
  if (discovery_ && announced_.insert(thread_id).second) {
    session_.send(notification("Target.targetCreated",
                               R"({"targetInfo":)" + target_info(*worker, false) + "}"));
  }
  if (node_worker_ && !is_attached(Domain::kNodeWorker, *worker))
    attach(Domain::kNodeWorker, worker, is_held);
  if (auto_attach_ && !is_attached(Domain::kTarget, *worker))
    attach(Domain::kTarget, worker, is_held);
}

bool WorkerRelay::is_attached(Domain domain, const Target& worker) const {
  return std::ranges::any_of(attachments_ | std::views::values, [&](const Attachment& each) {
    return each.domain == domain && each.thread_id == worker.facts().thread_id;
  });
}

std::string WorkerRelay::attach(Domain domain, const std::shared_ptr<Target>& worker,
                                bool is_held) {
  std::string id = std::to_string(new_session_id());
  auto deliver = [main = main_, outer = session_.id(), id](std::optional<std::string> message) {
    main->post([outer, id, message = std::move(message)](Debuggee& debuggee) mutable {
      if (const auto session = debuggee.agent().find(outer))
        session->workers().receive(id, std::move(message));
    });
  };
  const Target::Facts& facts = worker->facts();
  attachments_[id] = {domain, facts.thread_id,
                      std::make_unique<Link>(worker, Peer::Kind::kRelay, std::move(deliver))};
  const bool wraps = domain == Domain::kNodeWorker;
  const std::string info = wraps ? std::format(R"("workerInfo":{{"workerId":"{}",{}}})",
                                               facts.thread_id, title_and_url(facts))
                                 : R"("targetInfo":)" + target_info(*worker, true);
  session_.send(notification(
      wraps ? "NodeWorker.attachedToWorker" : "Target.attachedToTarget",
      std::format(R"({{"sessionId":"{}",{},"waitingForDebugger":{}}})", id, info, is_held)));
  return id;
}

void WorkerRelay::detach(const std::string& id) {
  const auto ended = attachments_.extract(id);
  if (!ended) return;
  const bool wraps = ended.mapped().domain == Domain::kNodeWorker;
  session_.send(notification(wraps ? "NodeWorker.detachedFromWorker" : "Target.detachedFromTarget",
                             R"({"sessionId":")" + id + "\"}"));
}

void WorkerRelay::receive(const std::string& id, std::optional<std::string> message) {
  const auto found = attachments_.find(id);
  if (found == attachments_.end()) return;
  if (!message) return detach(id);
  const std::string label = R"({"sessionId":")" + id + "\",";
  if (found->second.domain == Domain::kTarget) return session_.send(message->replace(0, 1, label));
  session_.send(notification("NodeWorker.receivedMessageFromWorker",
                             label + R"("message":)" + json_string(*message) + "}"));
}

}  // namespace gyre::inspector
