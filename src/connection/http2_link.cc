#include "connection/http2_link.h"

#include "connection/serving_host.h"

namespace gyre::connection {
namespace {

using http::h2::Event;
using http::h2::EventType;

constexpr size_t kWriteSize = size_t{128} * 1024;
// After so many writes, the loop's other connections get a turn.
constexpr int kWritesInTurn = 8;

bool carries_text(EventType type) {
  return type == EventType::kHeaders || type == EventType::kPushPromise ||
         type == EventType::kAltSvc || type == EventType::kOrigin;
}

}  // namespace

Http2Link::Http2Link(runtime::Realm& realm, const http::h2::Options& options, Callback listener)
    : realm_(realm),
      session_(options),
      listener_(std::move(listener)),
      is_client_(!options.is_server) {
  ServingHost* host = options.is_server ? ServingHost::of(realm) : nullptr;
  if (host) meter_ = std::make_unique<Http2Meter>(*host, session_);
}

int Http2Link::respond(http::h2::StreamId id, std::string_view fields, bool end) {
  if (meter_) meter_->on_response(id, fields);
  return session_.respond(id, fields, end);
}

void Http2Link::attach(Connection& connection) {
  Protocol::attach(connection);
  connection.stream().set_reading(true);
}

void Http2Link::on_drain(int status) {
  const Lifetime::Watch self(lifetime_);
  Protocol::on_drain(status);
  if (!self.ended() && connection() && status == 0) unblock();
}

void Http2Link::feed(Bytes bytes) {
  // These bytes may hold a GOAWAY, after which nghttp2 would refuse the requests that are queued.
  if (is_client_ && flush_promised_ && !running_ && connection() && !send()) return;
  session_.receive(bytes);
  run();
}

void Http2Link::unblock() {
  blocked_ = false;
  session_.release_write_events();
  run();
}

void Http2Link::flush() {
  flush_promised_ = false;
  run();
}

ByteBuffer Http2Link::take_output() {
  ByteBuffer out;
  session_.produce(out, SIZE_MAX);
  return out;
}

void Http2Link::run() {
  // A listener may feed or unblock, and the loop below then sees to it.
  if (std::exchange(running_, true)) return;
  const auto has_work = [&] {
    return !session_.events().empty() || (!blocked_ && session_.wants_to_send());
  };
  for (int writes = 0; writes < kWritesInTurn && has_work(); writes++) {
    if (!dispatch() || !send()) return;
  }
  running_ = false;
  if (has_work()) realm_.enter(listener_, EventType::kFlushWanted);
}

bool Http2Link::dispatch() {
  const Lifetime::Watch self(lifetime_);
  if (meter_) meter_->begin_batch(connection() ? &connection()->stream() : nullptr);
  for (Event& event : std::exchange(session_.events(), {})) {
    if (meter_ && !meter_->screen(event)) continue;
    const auto enter = [&](auto&&... payload) {
      realm_.enter(listener_, event.type, event.stream, event.code, event.detail,
                   std::forward<decltype(payload)>(payload)...);
    };
    if (carries_text(event.type)) {
      enter(engine::Latin1{event.payload.text()});
    } else if (event.payload.empty()) {
      enter();
    } else {
      enter(std::move(event.payload));
    }
    if (self.ended()) return false;
    if (!meter_) continue;
    meter_->after(event);
    if (meter_->is_output_overdue() && !send()) return false;
  }
  return true;
}

bool Http2Link::send() {
  if (blocked_ || !session_.wants_to_send()) return true;
  ByteBuffer out;
  // With room for the frame that crosses the limit.
  out.reserve(std::min(session_.unsent(0), kWriteSize + kWriteSize / 4) + 512);
  session_.produce(out, kWriteSize);
  if (out.empty()) return true;

  const Lifetime::Watch self(lifetime_);
  if (!connection()) {
    blocked_ = true;
    session_.hold_write_events();
    realm_.enter(listener_, EventType::kOutput, 0, 0, 0, std::move(out));
    return !self.ended();
  }
  const double status = connection()->report_write(connection()->stream().write(out.bytes()));
  blocked_ = status != 0;
  if (blocked_) session_.hold_write_events();
  if (status < 0) realm_.enter(listener_, EventType::kWriteFailed, 0, 0, status);
  return !self.ended();
}

}  // namespace gyre::connection
