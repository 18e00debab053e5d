#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>

#include "runtime/messaging/message.h"

namespace gyre::runtime {

// One member of a channel, with the messages that wait for it. It belongs to one thread at a time,
// and the other members may be on any.
class ChannelEnd {
 public:
  // When either of these ends, the other is told.
  static std::pair<ChannelEnd, ChannelEnd> pair();
  // A channel for the whole process, with any number of members.
  static ChannelEnd join(const std::string& name);
  // Returns whether the channel has a member.
  static bool post_to(const std::string& name, Message message);

  ChannelEnd(ChannelEnd&&) noexcept;
  ~ChannelEnd();

  // To each other member.
  void post(Message message);
  // Null if there is none.
  std::shared_ptr<Message> take();
  size_t waiting() const;
  // The other end has gone, and all that it sent has been taken.
  bool exhausted() const;
  bool shares_channel(const ChannelEnd& other) const { return channel_ == other.channel_; }

  // `alert` is called once, when a message next comes or the other end goes. It runs on the thread
  // that caused that, under the channel's lock.
  void on_next_change(std::function<void()> alert);

 private:
  struct Channel;
  explicit ChannelEnd(std::shared_ptr<Channel> channel);

  std::shared_ptr<Channel> channel_;
  size_t member_ = 0;  // The key of its inbox in the channel.
};

}  // namespace gyre::runtime
