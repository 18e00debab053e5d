#include "runtime/messaging/port.h"

#include <algorithm>

#include "base/guarded.h"

namespace gyre::runtime {

// A realm's ports that have news. They are served oldest first, as HTML asks of broadcast channels.
class MessagePort::Roster : public std::enable_shared_from_this<Roster> {
 public:
  explicit Roster(Realm& realm) : realm_(realm), mailbox_(realm.loop().mailbox()) {}

  // From any thread.
  void add(ResourceId id) {
    const auto due = due_.lock();
    due->push_back(id);
    // Weakly, since this holds the mailbox.
    if (due->size() == 1) mailbox_->post([self = weak_from_this()] { self.lock()->serve(); });
  }

 private:
  void serve() {
    std::vector<ResourceId> due = due_.take();
    std::ranges::sort(due);
    for (const ResourceId id : due) {
      if (auto* port = dynamic_cast<MessagePort*>(realm_.resources().find(id))) port->deliver();
    }
  }

  Realm& realm_;
  std::shared_ptr<io::Mailbox> mailbox_;
  Guarded<std::vector<ResourceId>> due_;
};

MessagePort::MessagePort(Realm& realm, ChannelEnd end, Listener listener)
    : realm_(realm), end_(std::move(end)), listener_(std::move(listener)), hold_(realm.loop()) {
  unreferenced_by_script = true;
}

ResourceId MessagePort::open(Realm& realm, ChannelEnd end, Listener listener) {
  auto owned = std::make_unique<MessagePort>(realm, std::move(end), std::move(listener));
  MessagePort& port = *owned;
  realm.resources().add(std::move(owned));
  port.watch_channel();
  return port.id();
}

void MessagePort::set_receiving(bool receiving) {
  receiving_ = receiving;
  if (receiving) watch_channel();
}

void MessagePort::close_soon() {
  closing_ = true;
  hold_.set(true);
  schedule();
}

Result<ChannelEnd> MessagePort::give_up() {
  if (!end_) return fail("ERR_CLOSED_MESSAGE_PORT", "Cannot send data on closed MessagePort");
  ChannelEnd end = *std::move(end_);
  end_.reset();
  end.on_next_change(nullptr);
  close_soon();
  return end;
}

void MessagePort::schedule() { alert()(); }

std::function<void()> MessagePort::alert() {
  auto& roster = realm_.state<std::shared_ptr<Roster>>();
  if (!roster) roster = std::make_shared<Roster>(realm_);
  return [roster, port = id()] { roster->add(port); };
}

bool MessagePort::has_news() const {
  return end_ && ((receiving_ && end_->waiting() > 0) || end_->exhausted());
}

void MessagePort::watch_channel() {
  if (!end_) return;
  // In this order, or a message could come between the two and be missed.
  end_->on_next_change(alert());
  if (!has_news()) return;
  end_->on_next_change(nullptr);
  schedule();
}

void MessagePort::deliver() {
  // Two ports that answer each other must not starve the rest of the loop.
  constexpr size_t kBatch = 1000;
  if (closing_) return realm_.enter(listener_, true);
  const Lifetime::Watch watch(lifetime_);
  for (size_t left = std::max(kBatch, end_->waiting()); left > 0 && has_news(); left--) {
    realm_.enter(listener_, end_->exhausted());
    if (watch.ended() || realm_.stopping()) return;
  }
  watch_channel();
}

}  // namespace gyre::runtime
