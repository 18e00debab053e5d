#pragma once

#include "base/lifetime.h"
#include "connection/connection.h"
#include "connection/http2_meter.h"
#include "http/h2/session.h"

namespace gyre::connection {

// Joins an HTTP/2 session to its connection and to JavaScript. The bytes come from and go to a
// native stream while it is attached to one, and else through feed() and kOutput events.
class Http2Link final : public runtime::Resource, private Protocol {
 public:
  using Payload = std::optional<std::variant<std::string, ByteBuffer>>;
  // Gets the fields of an http::h2::Event.
  using Callback =
      runtime::CallbackOf<http::h2::EventType, http::h2::StreamId, uint32_t, int32_t, Payload>;

  Http2Link(runtime::Realm& realm, const http::h2::Options& options, Callback listener);

  http::h2::Session& session() { return session_; }

  void attach(Connection& connection);
  // As Session::respond(), and counts the response.
  int respond(http::h2::StreamId id, std::string_view fields, bool end);
  void feed(Bytes bytes);
  // Until the last write has left, frames stay in the session, where the limits count them.
  void unblock();
  // Whether the caller must see to it that flush() is called. Not so while events are being
  // handled: all that they queue leaves in one write after the last.
  bool needs_flush() { return !running_ && !std::exchange(flush_promised_, true); }
  void flush();
  // All that can be sent, blocked or not, for the last write.
  ByteBuffer take_output();

 private:
  void on_data(Bytes bytes) override { feed(bytes); }
  void on_drain(int status) override;

  void run();
  // These two return false if the listener closed us.
  bool dispatch();
  bool send();

  runtime::Realm& realm_;
  http::h2::Session session_;
  Callback listener_;
  const bool is_client_;
  std::unique_ptr<Http2Meter> meter_;  // For a server under a flag for serving under load.
  bool running_ = false;
  bool blocked_ = false;
  bool flush_promised_ = false;
  Lifetime lifetime_;
};

}  // namespace gyre::connection
