#include "serve/metrics/status.h"

#include <array>
#include <cerrno>
#include <cstring>
#include <format>
#include <ranges>

#include "base/fd.h"
#include "http/parser.h"
#include "serve/log.h"

namespace gyre::serve {

Result<std::string> fetch_status(const io::Address& address) {
  constexpr std::string_view kRequest = "GET /status HTTP/1.1\r\nHost: localhost\r\n\r\n";
  constexpr size_t kLongestTable = 1 << 20;
  constexpr timeval kTimeout{.tv_sec = 5};
  const auto refuse = [&](std::string_view reason) {
    return fail("", std::format("no status from port {} of {}: {}", address.port(), address.text(),
                                reason));
  };
  const auto refuse_by_errno = [&] {
    return refuse(std::strerror(errno == EAGAIN || errno == EINPROGRESS ? ETIMEDOUT : errno));
  };

  const Fd socket(::socket(address.family(), SOCK_STREAM | SOCK_CLOEXEC, 0));
  for (const int timeout : {SO_RCVTIMEO, SO_SNDTIMEO}) {
    setsockopt(socket.get(), SOL_SOCKET, timeout, &kTimeout, sizeof kTimeout);
  }
  if (connect(socket.get(), address.get(), address.size()) < 0 ||
      send(socket.get(), kRequest.data(), kRequest.size(), MSG_NOSIGNAL) < 0) {
    return refuse_by_errno();
  }

  http::Parser parser({.is_request = false});
  std::string body;
  std::array<uint8_t, 4096> room;
  Bytes input;
  do {
    if (input.empty()) {
      const ssize_t count = recv(socket.get(), room.data(), room.size(), 0);
      if (count < 0) return refuse_by_errno();
      if (count == 0) break;
      input = Bytes(room).first(count);
    }
    if (parser.next(input) == http::Parser::Event::kBody) body += as_text(parser.body());
  } while (parser.in_message() && body.size() < kLongestTable);
  if (!body.starts_with("LOOP ")) return refuse("it is not the --metrics port of a gyre");

  std::string table;
  body.pop_back();
  for (const auto line : std::views::split(body, '\n'))
    table += printable(std::string_view(line)) + "\n";
  return table;
}

}  // namespace gyre::serve
