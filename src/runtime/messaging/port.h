#pragma once

#include "base/lifetime.h"
#include "io/loop_hold.h"
#include "runtime/messaging/channel.h"

namespace gyre::runtime {

// A channel's end while a realm has it. It tells JavaScript when to take a message.
class MessagePort final : public Resource {
 public:
  using Listener = CallbackOf<bool>;

  // `listener` gets false for each message that it should take, and true when it should close this.
  static ResourceId open(Realm& realm, ChannelEnd end, Listener listener);
  MessagePort(Realm& realm, ChannelEnd end, Listener listener);

  // Null once it has been given up.
  ChannelEnd* end() { return end_ ? &*end_ : nullptr; }
  // While this is off, messages wait.
  void set_receiving(bool receiving);
  // The listener is told on the next turn. A batch of messages that has begun is finished first.
  void close_soon();
  Result<ChannelEnd> give_up();

  void set_referenced(bool referenced) override { hold_.set(referenced || closing_); }
  std::string_view kind() const override { return "MessagePort"; }

 private:
  class Roster;
  std::function<void()> alert();
  void schedule();
  void watch_channel();
  bool has_news() const;
  void deliver();

  Realm& realm_;
  std::optional<ChannelEnd> end_;
  Listener listener_;
  io::LoopHold hold_;
  bool receiving_ = false;
  bool closing_ = false;
  Lifetime lifetime_;
};

}  // namespace gyre::runtime
