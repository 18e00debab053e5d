#include "inspector/target.h"

#include "inspector/debuggee.h"

namespace gyre::inspector {
namespace {

// Nothing tells a waiting realm that it has been stopped, so it looks this often.
constexpr std::chrono::milliseconds kMoment(50);

class RemotePeer final : public Peer {
 public:
  explicit RemotePeer(Link::Deliver deliver) : deliver_(std::move(deliver)) {}
  ~RemotePeer() override { deliver_(std::nullopt); }

  void receive(std::string message) override { deliver_(std::move(message)); }

 private:
  Link::Deliver deliver_;
};

}  // namespace

Target::Target(runtime::Realm& realm, Facts facts) : facts_(std::move(facts)) {
  inbox_.lock()->realm = &realm;
}

void Target::post(Task task) {
  const auto inbox = inbox_.lock();
  if (!inbox->realm) return;
  inbox->tasks.push_back(std::move(task));
  if (inbox->tasks.size() > 1) return;
  arrived_.notify_one();
  inbox->call_realm();
}

void Target::call_again() {
  const auto inbox = inbox_.lock();
  if (!inbox->tasks.empty()) inbox->call_realm();
}

// It is either running a script or waiting in its loop, so it is called in both ways.
void Target::Inbox::call_realm() const {
  realm->isolate()->RequestInterrupt(
      [](v8::Isolate*, void*) {
        if (Debuggee* debuggee = Debuggee::current()) debuggee->attend();
      },
      nullptr);
  realm->loop().mailbox()->post([] {
    if (Debuggee* debuggee = Debuggee::current()) debuggee->attend_from_loop();
  });
}

Target::Task Target::take() {
  const auto inbox = inbox_.lock();
  if (inbox->tasks.empty()) return nullptr;
  Task task = std::move(inbox->tasks.front());
  inbox->tasks.pop_front();
  return task;
}

void Target::await_task() {
  auto inbox = inbox_.lock();
  inbox.wait_for(arrived_, kMoment, [&] { return !inbox->tasks.empty(); });
}

void Target::end() { inbox_.take(); }

Link::Link(std::shared_ptr<Target> target, Peer::Kind kind, Deliver deliver)
    : target_(std::move(target)), session_(new_session_id()) {
  target_->post([id = session_, kind, peer = std::make_unique<RemotePeer>(std::move(deliver))](
                    Debuggee& debuggee) mutable { debuggee.connect(id, kind, std::move(peer)); });
}

Link::~Link() {
  target_->post([id = session_](Debuggee& debuggee) { debuggee.agent().disconnect(id); });
}

void Link::send(std::string message) {
  target_->post([id = session_, message = std::move(message)](Debuggee& debuggee) {
    debuggee.agent().dispatch(id, message);
  });
}

int new_session_id() {
  static std::atomic<int> last = 0;
  return ++last;
}

}  // namespace gyre::inspector
