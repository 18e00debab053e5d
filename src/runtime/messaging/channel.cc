#include "runtime/messaging/channel.h"

#include <map>

#include "base/guarded.h"

namespace gyre::runtime {

namespace {

// No message may be destroyed under its channel's lock, since it may hold an end of that channel.
struct Inbox {
  void changed() {
    if (alert) std::exchange(alert, nullptr)();
  }

  std::deque<std::shared_ptr<Message>> messages;
  std::function<void()> alert;
  bool other_end_gone = false;
};

// In the order in which the members joined.
using Inboxes = std::map<size_t, Inbox>;
constexpr size_t kNoMember = 0;

}  // namespace

struct ChannelEnd::Channel {
  using Directory = Guarded<std::map<std::string, std::weak_ptr<Channel>>>;

  static Directory& directory() {
    static auto& all = *new Directory;
    return all;
  }

  static std::shared_ptr<Channel> named(const std::string& name) {
    const auto channels = directory().lock();
    std::weak_ptr<Channel>& known = (*channels)[name];
    std::shared_ptr<Channel> channel = known.lock();
    if (channel) return channel;
    known = channel = std::make_shared<Channel>();
    channel->name = name;
    return channel;
  }

  ~Channel() {
    if (!name) return;
    const auto channels = directory().lock();
    // A newer channel may have the name by now.
    const auto known = channels->find(*name);
    if (known != channels->end() && known->second.expired()) channels->erase(known);
  }

  bool deliver(Message message, size_t sender) {
    const auto shared = std::make_shared<Message>(std::move(message));
    const auto members = inboxes.lock();
    for (auto& [member, inbox] : *members) {
      if (member == sender) continue;
      inbox.messages.push_back(shared);
      inbox.changed();
    }
    return !members->empty();
  }

  std::optional<std::string> name;
  Guarded<Inboxes> inboxes;
};

ChannelEnd::ChannelEnd(std::shared_ptr<Channel> channel) : channel_(std::move(channel)) {
  const auto inboxes = channel_->inboxes.lock();
  member_ = (inboxes->empty() ? kNoMember : inboxes->rbegin()->first) + 1;
  inboxes->try_emplace(member_);
}

ChannelEnd::ChannelEnd(ChannelEnd&&) noexcept = default;

ChannelEnd::~ChannelEnd() {
  if (!channel_) return;
  Inboxes::node_type unread;  // Outlives the lock.
  const auto inboxes = channel_->inboxes.lock();
  unread = inboxes->extract(member_);
  if (channel_->name) return;
  for (auto& [member, other] : *inboxes) {
    other.other_end_gone = true;
    other.changed();
  }
}

std::pair<ChannelEnd, ChannelEnd> ChannelEnd::pair() {
  const auto channel = std::make_shared<Channel>();
  return {ChannelEnd(channel), ChannelEnd(channel)};
}

ChannelEnd ChannelEnd::join(const std::string& name) { return ChannelEnd(Channel::named(name)); }

bool ChannelEnd::post_to(const std::string& name, Message message) {
  return Channel::named(name)->deliver(std::move(message), kNoMember);
}

void ChannelEnd::post(Message message) { channel_->deliver(std::move(message), member_); }

std::shared_ptr<Message> ChannelEnd::take() {
  const auto inboxes = channel_->inboxes.lock();
  auto& messages = inboxes->at(member_).messages;
  if (messages.empty()) return nullptr;
  std::shared_ptr<Message> message = std::move(messages.front());
  messages.pop_front();
  return message;
}

size_t ChannelEnd::waiting() const { return channel_->inboxes.lock()->at(member_).messages.size(); }

bool ChannelEnd::exhausted() const {
  const auto inboxes = channel_->inboxes.lock();
  const Inbox& inbox = inboxes->at(member_);
  return inbox.other_end_gone && inbox.messages.empty();
}

void ChannelEnd::on_next_change(std::function<void()> alert) {
  channel_->inboxes.lock()->at(member_).alert = std::move(alert);
}

}  // namespace gyre::runtime
