// The frames that a peer sends to a server or a client. nghttp2 parses them; what is on trial is
// the session's own account of streams and memory.

#include <map>

#include "fuzz.h"
#include "http/h2/session.h"

namespace gyre::fuzz {
namespace {

using namespace http::h2;
using namespace std::literals;

constexpr auto kSettingsFrame = "\0\0\0\4\0\0\0\0\0"sv;
constexpr auto kRequest = ":method\nPOST\n:scheme\nhttp\n:authority\na\n:path\n/\n"sv;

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
                  .max_rejected_streams = 4}) {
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
        return session_.consume(event.stream, event.payload.size());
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
