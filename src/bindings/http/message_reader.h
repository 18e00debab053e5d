#pragma once

#include "base/lifetime.h"
#include "bindings/net/stream_handle.h"
#include "http/parser.h"

namespace gyre::bindings {

class Tracker;

// Turns the bytes of one connection into calls to JavaScript: one for a message that arrives whole.
// The bytes come straight from a native stream while it is attached to one, and else from feed().
class MessageReader final : public runtime::Resource {
 public:
  // What lib/native/http.d.ts calls ReaderEvent.
  enum class Event { kHead, kBody, kEnd, kFault };

  MessageReader(runtime::Realm& realm, http::Parser::Options options, runtime::Callback listener);
  ~MessageReader() override;

  void attach(StreamHandle& handle);
  void detach();
  void feed(SharedBytes bytes);
  void finish();
  // While paused, bytes are kept and an attached stream is not read.
  void set_paused(bool paused);
  // Gives up the bytes that are not parsed yet, for an upgrade.
  ByteBuffer take_unread();

  // How long the message under way has taken, in milliseconds, or -1 between messages.
  double message_age() const;
  bool in_head() const { return parser_.in_head(); }

  // For serving under load: see bindings/serve.
  bool is_attached_to(const StreamHandle& handle) const { return attached_ == &handle; }
  void track(std::unique_ptr<Tracker> tracker);
  void on_response_sent(bool awaits_request);

 private:
  class Tap;

  void run();
  void dispatch(http::Parser::Event event, Bytes packet);
  void dispatch_head();
  void report(http::Parser::Event event);
  void report_if_quiet();
  void own_input(Bytes more = {});

  runtime::Realm& realm_;
  http::Parser parser_;
  runtime::Callback listener_;
  StreamHandle* attached_ = nullptr;
  std::unique_ptr<Tracker> tracker_;
  SharedBytes input_;
  uint64_t message_began_ = 0;
  bool running_ = false;
  bool paused_ = false;
  bool finishing_ = false;
  Lifetime lifetime_;
};

}  // namespace gyre::bindings
