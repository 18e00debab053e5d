#include "runtime/messaging/channel.h"

#include <map>
#include <mutex>

namespace gyre::runtime {

// Guarded by its channel's mutex. No message may be destroyed under that, for it may hold an end.
struct ChannelEnd::Inbox {
  void changed() {
    if (alert) std::exchange(alert, nullptr)();
  }

  std::deque<std::shared_ptr<Message>> messages;
  std::function<void()> alert;
  bool other_end_gone = false;
};

struct ChannelEnd::Channel {
  struct Directory {
    std::mutex mutex;
    std::map<std::string, std::weak_ptr<Channel>> channels;
  };

  static Directory& directory() {
    static auto& all = *new Directory;
    return all;
  }

  static std::shared_ptr<Channel> named(const std::string& name) {
    const std::scoped_lock lock(directory().mutex);
    std::weak_ptr<Channel>& known = directory().channels[name];
    std::shared_ptr<Channel> channel = known.lock();
    if (channel) return channel;
    known = channel = std::make_shared<Channel>();
    channel->name = name;
    return channel;
  }

  ~Channel() {
    if (!name) return;
    const std::scoped_lock lock(directory().mutex);
    // A newer channel may have the name by now.
    const auto known = directory().channels.find(*name);
    if (known != directory().channels.end() && known->second.expired())
      directory().channels.erase(known);
  }

  bool deliver(Message message, const Inbox* sender) {
    const auto shared = std::make_shared<Message>(std::move(message));
    const std::scoped_lock lock(mutex);
    for (Inbox* member : members) {
      if (member == sender) continue;
      member->messages.push_back(shared);
      member->changed();
    }
    return !members.empty();
  }

  std::optional<std::string> name;
  std::mutex mutex;
  std::vector<Inbox*> members;
};

ChannelEnd::ChannelEnd(std::shared_ptr<Channel> channel)
    : channel_(std::move(channel)), inbox_(std::make_unique<Inbox>()) {
  const std::scoped_lock lock(channel_->mutex);
  channel_->members.push_back(inbox_.get());
}

ChannelEnd::ChannelEnd(ChannelEnd&&) noexcept = default;

ChannelEnd::~ChannelEnd() {
  if (!channel_) return;
  const std::scoped_lock lock(channel_->mutex);
  std::erase(channel_->members, inbox_.get());
  if (channel_->name) return;
  for (Inbox* other : channel_->members) {
    other->other_end_gone = true;
    other->changed();
  }
}

std::pair<ChannelEnd, ChannelEnd> ChannelEnd::pair() {
  const auto channel = std::make_shared<Channel>();
  return {ChannelEnd(channel), ChannelEnd(channel)};
}

ChannelEnd ChannelEnd::join(const std::string& name) { return ChannelEnd(Channel::named(name)); }

bool ChannelEnd::post_to(const std::string& name, Message message) {
  return Channel::named(name)->deliver(std::move(message), nullptr);
}

void ChannelEnd::post(Message message) { channel_->deliver(std::move(message), inbox_.get()); }

std::shared_ptr<Message> ChannelEnd::take() {
  const std::scoped_lock lock(channel_->mutex);
  if (inbox_->messages.empty()) return nullptr;
  std::shared_ptr<Message> message = std::move(inbox_->messages.front());
  inbox_->messages.pop_front();
  return message;
}

size_t ChannelEnd::waiting() const {
  const std::scoped_lock lock(channel_->mutex);
  return inbox_->messages.size();
}

bool ChannelEnd::exhausted() const {
  const std::scoped_lock lock(channel_->mutex);
  return inbox_->other_end_gone && inbox_->messages.empty();
}

void ChannelEnd::on_next_change(std::function<void()> alert) {
  const std::scoped_lock lock(channel_->mutex);
  inbox_->alert = std::move(alert);
}

}  // namespace gyre::runtime
