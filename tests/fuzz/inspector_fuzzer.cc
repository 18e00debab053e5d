#include "fuzz.h"
#include "inspector/server/conversation.h"
#include "inspector/server/endpoint.h"
#include "text/encoding.h"

namespace gyre::fuzz {
namespace {

const inspector::Listing kListing{"the-secret", "a \"title\"", "file:///app.js", "26.0.0"};
constexpr std::string_view kHandshake =
    "GET /the-secret HTTP/1.1\r\nHost: localhost\r\nConnection: upgrade\r\nUpgrade: websocket\r\n"
    "Sec-WebSocket-Key: a\r\n\r\n";

struct Transcript final : inspector::Conversation::Listener {
  void write(std::string_view bytes) override { written += bytes; }
  void on_admitted() override { admitted = true; }
  void on_message(std::string message) override {
    GYRE_CHECK(admitted && text::is_utf8(as_bytes(message)));
    messages.push_back(std::move(message));
  }

  std::string written;
  bool admitted = false;
  std::vector<std::string> messages;
};

Transcript converse(const Pieces& pieces) {
  Transcript transcript;
  inspector::Conversation conversation(kListing, transcript);
  for (const auto& piece : pieces) conversation.read(piece);
  return transcript;
}

// Where the bytes are cut changes nothing.
Transcript check_any_input(std::string_view input) {
  Transcript at_once = converse(whole(input));
  const Transcript in_pieces = converse(cut(input, 7));
  GYRE_CHECK(at_once.written == in_pieces.written && at_once.messages == in_pieces.messages);
  return at_once;
}

// Any text comes through whole, in frames of any size and with pings between them.
void check_round_trip(std::string_view message) {
  using inspector::websocket::Opcode;
  if (message.empty() || !text::is_utf8(as_bytes(message))) return;
  std::string wire(kHandshake);
  const auto add_frame = [&wire](Opcode opcode, bool is_final, Bytes payload) {
    constexpr std::string_view kMask = "\x01\x80\x55\xff";
    std::string head = inspector::websocket::frame_head(opcode, payload.size());
    if (!is_final) head[0] &= 0x7f;
    head[1] |= '\x80';
    wire.append(head).append(kMask);
    for (size_t i = 0; i < payload.size(); i++)
      wire += static_cast<char>(payload[i] ^ kMask[i % 4]);
  };
  const Pieces fragments = cut(message, 300);
  for (const auto& fragment : fragments) {
    add_frame(&fragment == &fragments.front() ? Opcode::kText : Opcode::kContinuation,
              &fragment == &fragments.back(), fragment);
    add_frame(Opcode::kPing, true, as_bytes("ping"));
  }
  GYRE_CHECK(check_any_input(wire).messages == std::vector{std::string(message)});
}

void check(std::string_view input) {
  GYRE_CHECK(!check_any_input(input).admitted || input.contains(kListing.id));
  GYRE_CHECK(check_any_input(std::string(kHandshake).append(input)).admitted);
  check_round_trip(input);
  if (inspector::Endpoint endpoint; endpoint.update(input))
    GYRE_CHECK(endpoint.port >= 0 && endpoint.port <= UINT16_MAX && !endpoint.host.empty());
}

}  // namespace
}  // namespace gyre::fuzz

GYRE_FUZZER(gyre::fuzz::check)
