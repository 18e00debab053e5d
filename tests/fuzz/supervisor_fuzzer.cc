// What reaches a supervisor: messages with descriptors from its loops, and requests on its metrics
// port. The input is the text of a stall, a newline and a request.

#include <unistd.h>

#include <array>

#include "fuzz.h"
#include "http/parser.h"
#include "io/loop.h"
#include "serve/channel.h"
#include "serve/log.h"
#include "serve/metrics/server.h"

namespace gyre::fuzz {
namespace {

using namespace serve;

struct Supervisor {
  std::pair<Fd, Fd> channel = open_channel().value();
  std::unique_ptr<io::Loop> loop = io::Loop::create().value();
  std::unique_ptr<LoopTable> table = LoopTable::create(2).value();
  io::Address address =
      *io::Address::from_path('\0' + std::string("gyre-fuzz-") + std::to_string(getpid()));
  Monitor monitor{*loop, *table, [](int) {}};
  std::unique_ptr<RequestServer> metrics = open_metrics_port(*loop, address, monitor).value();
};

// A message arrives whole or is refused, and either way each of its descriptors gets an owner.
void check_channel(const std::pair<Fd, Fd>& channel, std::string_view message) {
  if (message.empty()) return;
  const std::vector<int> sent(static_cast<uint8_t>(message[0]) % 8, channel.first.get());
  GYRE_CHECK(send_bytes(channel.first.get(), as_bytes(message), sent, 0));
  std::array<uint8_t, 16> room{};
  std::vector<Fd> received;
  const bool is_whole = receive_bytes(channel.second.get(), room, received, 0);
  GYRE_CHECK(is_whole == (message.size() == room.size()));
  GYRE_CHECK(!is_whole || as_text(room) == message);
  GYRE_CHECK(received.size() == sent.size());
}

Stall pass_stall(const std::pair<Fd, Fd>& channel, std::string_view text) {
  const std::string shown = printable(text);
  GYRE_CHECK(std::ranges::none_of(shown, [](uint8_t byte) { return byte < ' ' || byte == 0x7f; }));
  LoopMessage sent = Stall{.request = {shown}, .place = {shown + "\n" + shown}};
  LoopMessage received;
  std::vector<Fd> none;
  GYRE_CHECK(send_bytes(channel.first.get(), bytes_of(sent), {}, 0));
  GYRE_CHECK(receive_bytes(channel.second.get(), bytes_of(received), none, 0));
  GYRE_CHECK(std::get<Stall>(received).request.view() == shown.substr(0, 512));
  return std::get<Stall>(received);
}

std::string ask(Supervisor& supervisor, const Pieces& request) {
  const Fd client(socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0));
  GYRE_CHECK(connect(client.get(), supervisor.address.get(), supervisor.address.size()) == 0);
  for (const Bytes piece : request) {
    send(client.get(), piece.data(), piece.size(), MSG_NOSIGNAL);
    supervisor.loop->poll(0);
  }
  shutdown(client.get(), SHUT_WR);
  ByteBuffer answer;
  for (ssize_t count = -1; count != 0;) {
    supervisor.loop->poll(0);
    count = read(client.get(), answer.reserve(4096).data(), 4096);
    if (count > 0) answer.commit(count);
  }
  return std::string(answer.text());
}

bool is_one_response(std::string_view answer, bool bodiless) {
  http::Parser parser({.is_request = false, .bodiless = bodiless});
  Bytes rest = as_bytes(answer);
  if (parser.next(rest) != http::Parser::Event::kHead) return false;
  return rest.size() == (bodiless ? 0 : parser.head().facts.content_length);
}

void check(std::string_view input) {
  static Supervisor& supervisor = *new Supervisor;
  const std::string_view text = take_line(input);
  check_channel(supervisor.channel, text);
  supervisor.monitor.on_stall(pass_stall(supervisor.channel, text));

  const std::string answer = ask(supervisor, whole(input));
  GYRE_CHECK(answer.empty() || is_one_response(answer, false) ||
             (input.contains("HEAD ") && is_one_response(answer, true)));
  // Only the status line, since an answer may tell the time.
  const std::string again = ask(supervisor, cut(input, input.size() / 2 + 1));
  GYRE_CHECK(again.substr(0, again.find('\r')) == answer.substr(0, answer.find('\r')));
}

}  // namespace
}  // namespace gyre::fuzz

GYRE_FUZZER(gyre::fuzz::check)
