#include "connection/message_reader.h"

#include "connection/request_tracker.h"

namespace gyre::connection {
namespace {

int head_flags(const http::Parser& parser, bool is_shed) {
  const http::Head::Facts& facts = parser.head().facts;
  const int method_or_status = facts.method + facts.status;
  using enum HeadFlag;
  const auto bit = [](HeadFlag flag, bool set) { return std::to_underlying(flag) * int{set}; };
  return facts.minor | facts.major << 4 | bit(kKeepAlive, parser.keep_alive()) |
         bit(kUpgrade, parser.upgrade()) | bit(kHasBody, parser.in_message()) |
         bit(kHasHost, facts.has_host) | bit(kHasExpect, facts.has_expect) | bit(kShed, is_shed) |
         method_or_status << std::to_underlying(kCodeShift);
}

}  // namespace

MessageReader::MessageReader(runtime::Realm& realm, http::Parser::Options options,
                             Callback listener)
    : realm_(realm), parser_(options), listener_(std::move(listener)) {}

MessageReader::~MessageReader() {
  input_ = {};
  detach();
}

void MessageReader::attach(Connection& connection) {
  Protocol::attach(connection);
  update_reading();
}

void MessageReader::detach() {
  // The socket does not know that reading was stopped behind its back.
  if (connection() && (paused_ || socket_paused_)) connection()->stream().set_reading(true);
  Protocol::detach();
}

void MessageReader::on_detached() {
  if (tracker_) tracker_->pin();
  own_input();  // It may be borrowed from the stream.
}

void MessageReader::on_data(Bytes bytes) {
  __builtin_prefetch(connection());  // For the response.
  feed({bytes});
}

void MessageReader::update_reading() {
  if (connection()) connection()->stream().set_reading(!paused_ && !socket_paused_);
}

void MessageReader::feed(SharedBytes bytes) {
  if (input_.bytes.empty() && !running_) {
    input_ = std::move(bytes);
  } else {
    own_input(bytes);
  }
  run();
}

void MessageReader::finish() {
  finishing_ = true;
  paused_ = false;
  run();
}

void MessageReader::set_paused(bool paused) {
  paused_ = paused;
  update_reading();
  if (!paused) run();
}

void MessageReader::set_socket_paused(bool paused) {
  socket_paused_ = paused;
  update_reading();
}

ByteBuffer MessageReader::take_unread() { return ByteBuffer(std::exchange(input_, {}).bytes); }

double MessageReader::message_age() const {
  return parser_.in_message() ? static_cast<double>(uv_now(realm_.loop().uv()) - message_began_)
                              : -1;
}

void MessageReader::track(std::unique_ptr<RequestTracker> tracker) {
  tracker_ = std::move(tracker);
  report_if_quiet();
}

void MessageReader::on_response_begun(uint32_t place) {
  if (tracker_) tracker_->on_response_begun(place);
}

void MessageReader::on_response_sent(int status, bool awaits_request) {
  if (!tracker_) return;
  tracker_->on_response(status, awaits_request);
  report_if_quiet();
}

void MessageReader::report(http::Parser::Event event) {
  if (event == http::Parser::Event::kNeedMore) return;
  if (event == http::Parser::Event::kFault) tracker_->pin();
  if (event != http::Parser::Event::kHead) tracker_->before_callback();
}

void MessageReader::report_if_quiet() {
  const bool between_messages = input_.bytes.empty() && !parser_.in_message();
  if (between_messages && connection() && !paused_ && !socket_paused_ &&
      connection()->stream().drained())
    tracker_->on_quiet();
}

void MessageReader::own_input(Bytes more) {
  if (more.empty() && (input_.owner || input_.bytes.empty())) return;
  const auto copy = std::make_shared<ByteBuffer>(input_.bytes);
  copy->append(more);
  input_ = {copy->bytes(), copy};
}

void MessageReader::run() {
  // A listener may feed or resume, and the loop below then sees to it.
  if (std::exchange(running_, true)) return;
  const Lifetime::Watch self(lifetime_);
  while (!paused_ && (!input_.bytes.empty() || finishing_)) {
    const Bytes packet = input_.bytes;
    if (!parser_.in_message()) message_began_ = uv_now(realm_.loop().uv());
    if (packet.empty()) finishing_ = false;
    dispatch(packet.empty() ? parser_.finish() : parser_.next(input_.bytes), packet);
    if (self.ended()) return;
    if (tracker_ && !parser_.in_message()) tracker_->on_request_end();
  }
  running_ = false;
  parser_.rest();
  if (input_.bytes.empty()) input_ = {};

  if (tracker_) report_if_quiet();
  if (!paused_) return;
  own_input();
  update_reading();
}

// Node runs ticks and microtasks between a request's last chunk and its end. A handler that pauses,
// puts the chunk back or refuses the body relies on that, because it then gets no 'end'.
template <class... Argument>
void MessageReader::dispatch_last_chunk(Event event, const Argument&... arguments) {
  if (!parser_.reads_requests()) return realm_.enter(listener_, event, arguments...);
  // The body is whole, so it ends even if the handler has closed this reader.
  runtime::Realm& realm = realm_;
  const Callback listener(listener_.copy(realm.isolate()));
  realm.enter(listener, event, arguments...);
  realm.enter(listener, Event::kEnd, 0, engine::Latin1{""});
}

void MessageReader::dispatch_head() {
  const int flags = head_flags(parser_, tracker_ && !tracker_->admit(parser_.head()));
  const engine::Latin1 text{parser_.head().text};
  const engine::Latin1 fields{parser_.head().fields};
  // After an upgrade, or with an Expect, the script decides what the bytes that follow are.
  const bool has_whole_body = parser_.ends_within(input_.bytes.size()) && !parser_.upgrade() &&
                              !parser_.head().facts.has_expect;
  if (!has_whole_body) return realm_.enter(listener_, Event::kHead, flags, text, fields);
  parser_.next(input_.bytes);
  dispatch_last_chunk(Event::kHead, flags, text, fields, parser_.body());
}

void MessageReader::dispatch_joined_chunks(Bytes packet) {
  using enum http::Parser::Event;
  ByteBuffer joined;
  joined.reserve(parser_.body().size() + input_.bytes.size());
  http::Parser::Event next = kBody;
  while (next == kBody) {
    joined.append(parser_.body());
    next = input_.bytes.empty() ? kNeedMore : parser_.next(input_.bytes);
  }
  const bool is_last = next == kEnd && parser_.head().fields.empty();
  const Lifetime::Watch self(lifetime_);
  realm_.enter(listener_, Event::kBody, int{is_last}, std::move(joined));
  // Trailers or a fault have been parsed, so they come even if the listener has paused.
  if (!is_last && !self.ended()) dispatch(next, packet);
}

void MessageReader::dispatch(http::Parser::Event event, Bytes packet) {
  if (tracker_) report(event);
  switch (event) {
    case http::Parser::Event::kNeedMore:
      return;
    case http::Parser::Event::kHead:
      return dispatch_head();
    case http::Parser::Event::kBody:
      if (joins_chunks_ && parser_.in_message() && !input_.bytes.empty())
        return dispatch_joined_chunks(packet);
      if (!parser_.in_message()) return dispatch_last_chunk(Event::kBody, 1, parser_.body());
      return realm_.enter(listener_, Event::kBody, 0, parser_.body());
    case http::Parser::Event::kEnd:
      return realm_.enter(listener_, Event::kEnd, 0, engine::Latin1{parser_.head().fields});
    case http::Parser::Event::kFault: {
      const size_t parsed = packet.size() - std::exchange(input_.bytes, {}).size();
      return realm_.enter(listener_, Event::kFault, parsed, parser_.fault().code,
                          parser_.fault().reason, packet);
    }
  }
}

}  // namespace gyre::connection
