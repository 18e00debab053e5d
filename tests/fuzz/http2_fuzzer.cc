// The frames that a peer sends to a server or a client. nghttp2 parses them; what is on trial is
// the session's own account of streams and memory, and that no malformed message gets through.

#include <charconv>
#include <map>

#include "fuzz.h"
#include "http/h2/session.h"

namespace gyre::fuzz {
namespace {

using namespace http::h2;
using namespace std::literals;

constexpr auto kSettingsFrame = "\0\0\0\4\0\0\0\0\0"sv;
constexpr auto kRequest = ":method\nPOST\n:scheme\nhttp\n:authority\na\n:path\n/\n"sv;

// What the user has been shown of one message. It knows the rules apart from the session.
class Message {
 public:
  void on_fields(std::string_view text, size_t count, bool is_promise) {
    GYRE_CHECK(!ended_);
    std::map<std::string_view, std::string_view> fields;
    bool past_pseudo = false;
    while (count-- > 0) {
      const std::string_view name = take_line(text);
      const bool is_first = fields.emplace(name, take_line(text)).second;
      GYRE_CHECK(!name.empty() && name != "connection" && name != "transfer-encoding");
      GYRE_CHECK(
          std::ranges::none_of(name, [](char c) { return c <= ' ' || (c >= 'A' && c <= 'Z'); }));
      if (name.starts_with(':')) GYRE_CHECK(is_first && !past_pseudo && !has_head_);
      past_pseudo |= !name.starts_with(':');
    }
    if (has_head_) return;
    GYRE_CHECK(fields.contains(":method") != fields.contains(":status"));
    is_head_request_ |= fields[":method"] == "HEAD" && is_promise;
    const std::string_view status = fields[":status"];
    if (is_promise || status.starts_with('1')) return;
    has_head_ = true;
    if (is_head_request_ || status == "204" || status == "304") {
      length_ = 0;
    } else if (fields.contains("content-length") && fields[":method"] != "CONNECT") {
      const std::string_view digits = fields["content-length"];
      std::from_chars(digits.begin(), digits.end(), length_.emplace());
    }
  }

  void on_data(size_t size) {
    received_ += size;
    GYRE_CHECK(has_head_ && !ended_ && received_ <= length_.value_or(received_));
  }

  void on_end() {
    GYRE_CHECK(has_head_ && !std::exchange(ended_, true) &&
               received_ == length_.value_or(received_));
  }

 private:
  bool has_head_ = false;
  bool is_head_request_ = false;
  bool ended_ = false;
  uint64_t received_ = 0;
  std::optional<uint64_t> length_;
};

// Does with a session what a script might.
class User {
 public:
  explicit User(bool is_server)
      : is_server_(is_server),
        session_({.is_server = is_server,
                  .padding = is_server ? Padding::kAligned : Padding::kNone,
                  .max_memory = 4096,
                  .max_header_pairs = 12,
                  .max_invalid_frames = 4,
                  .max_rejected_streams = 4,
                  .reset_burst = 2,
                  .reset_rate = 0}) {
    session_.send_settings({});
    if (!is_server) {
      for (int i = 0; i < 2; i++) send_body(session_.request(kRequest, false));
    }
    if (is_server) receive(as_bytes(NGHTTP2_CLIENT_MAGIC));
    receive(as_bytes(kSettingsFrame));
  }

  void receive(Bytes bytes) {
    session_.receive(bytes);
    do {
      for (const Event& event : std::exchange(session_.events(), {})) on_event(event);
      ByteBuffer output;
      session_.produce(output, SIZE_MAX);
    } while (!session_.events().empty());

    size_t unsent = 0;
    for (const auto [id, is_open] : streams_) {
      GYRE_CHECK(is_open || session_.unsent(id) == 0);
      unsent += session_.unsent(id);
    }
    GYRE_CHECK(unsent == session_.unsent(0));
  }

 private:
  void send_body(StreamId id) {
    streams_.emplace(id, true);
    session_.write(id, {as_bytes("a body")});
    session_.finish(id, id % 4 == 1);
  }

  void on_fields(const Event& event) {
    // JavaScript splits them at newlines, and takes each pair of lines for a field.
    const std::string_view text = event.payload.text();
    const size_t lines = std::ranges::count(text, '\n') - event.detail;
    GYRE_CHECK(lines % 2 == 0 && lines <= 24 && !text.contains('\r') && !text.contains('\0'));
    Message& message = messages_[event.stream];
    message.on_fields(text, lines / 2, event.type == EventType::kPushPromise);
    if (event.type == EventType::kHeaders && (event.code & NGHTTP2_FLAG_END_STREAM))
      message.on_end();
    const auto [stream, is_new] = streams_.emplace(event.stream, true);
    GYRE_CHECK(stream->second);
    if (!is_new || !is_server_) return;
    if (event.stream % 8 == 7) return session_.reset(event.stream, NGHTTP2_CANCEL);
    if (event.stream % 8 == 3) {
      const StreamId pushed = session_.promise(event.stream, kRequest);
      if (pushed > 0) respond(pushed);
    }
    respond(event.stream);
  }

  void respond(StreamId id) {
    session_.respond(id, ":status\n200\n", false);
    send_body(id);
  }

  void on_event(const Event& event) {
    switch (event.type) {
      case EventType::kHeaders:
      case EventType::kPushPromise:
        return on_fields(event);
      case EventType::kData:
        GYRE_CHECK(streams_.at(event.stream));
        messages_[event.stream].on_data(event.payload.size());
        return session_.consume(event.stream, event.payload.size());
      case EventType::kEnd:
        return messages_[event.stream].on_end();
      case EventType::kWantTrailers:
        session_.send_trailers(event.stream, event.stream % 8 == 1 ? "a\nb\n" : "");
        return;
      case EventType::kClosed:
        GYRE_CHECK(std::exchange(streams_.at(event.stream), false));
        return;
      default:
        return;
    }
  }

  bool is_server_;
  Session session_;
  std::map<StreamId, bool> streams_;  // Whether each is open.
  std::map<StreamId, Message> messages_;
};

// nghttp2 gives the fuzzer no coverage to find valid lengths by, so a line is a frame: its type,
// flags and stream in a byte each, and then its payload.
std::string frames_of(std::string_view input) {
  std::string frames;
  while (!input.empty()) {
    const std::string_view line = take_line(input);
    if (line.size() < 3) continue;
    const size_t size = line.size() - 3;
    frames += {0, static_cast<char>(size >> 8), static_cast<char>(size)};
    frames += {static_cast<char>(line[0] & 15), line[1], 0, 0, 0, static_cast<char>(line[2] & 31)};
    frames += line.substr(3);
  }
  return frames;
}

void check(std::string_view input) {
  const Pieces pieces = cut(frames_of(input), 200);
  for (const bool is_server : {true, false}) {
    User user(is_server);
    for (const Bytes piece : pieces) user.receive(piece);
  }
}

}  // namespace
}  // namespace gyre::fuzz

GYRE_FUZZER(gyre::fuzz::check)
