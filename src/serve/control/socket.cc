#include "serve/control/socket.h"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <random>

#include "base/check.h"
#include "serve/words.h"

namespace gyre::serve {

ControlName ControlName::make(std::string_view name) {
  std::random_device random;
  return {geteuid(), getpid(), std::uniform_int_distribution<uint64_t>()(random),
          std::string(name)};
}

std::optional<ControlName> ControlName::parse(std::string_view text) {
  std::string_view rest = text;
  take_until(rest, '/');
  const auto user = parse_number<uid_t>(take_until(rest, '/'));
  const auto pid = parse_number<pid_t>(take_until(rest, '/'), 1);
  const auto token = parse_number<uint64_t>(take_until(rest, '/'));
  if (!user || !pid || !token || !(rest.empty() || is_server_name(rest))) return std::nullopt;
  ControlName name{*user, *pid, *token, std::string(rest)};
  return name.text() == text ? std::optional(std::move(name)) : std::nullopt;
}

std::string ControlName::text() const {
  using std::to_string;
  return "gyre/" + to_string(user) + '/' + to_string(pid) + '/' + to_string(token) + '/' + name;
}

io::Address ControlName::address() const {
  const std::optional<io::Address> address = io::Address::from_path('\0' + text());
  GYRE_CHECK(address.has_value());
  return *address;
}

bool is_server_name(std::string_view name) {
  constexpr size_t kLongest = 48;
  const auto is_digit = [](uint8_t c) { return std::isdigit(c) != 0; };
  const auto is_allowed = [](uint8_t c) {
    return std::isalnum(c) || c == '.' || c == '_' || c == '-';
  };
  return name.size() <= kLongest && std::ranges::all_of(name, is_allowed) &&
         !std::ranges::all_of(name, is_digit);
}

std::vector<ControlName> find_control_names(std::string_view sockets) {
  // In the column of flags. A listener's connections have its name too.
  constexpr std::string_view kListening = " 00010000 ";
  std::vector<ControlName> names;
  while (!sockets.empty()) {
    std::string_view line = take_until(sockets, '\n');
    if (!take_until(line, '@').contains(kListening)) continue;
    auto name = ControlName::parse(line);
    // A name can hold a newline, and so forge the line of another socket.
    if (name && !std::ranges::contains(names, *name)) names.push_back(*std::move(name));
  }
  std::ranges::sort(names, {}, &ControlName::pid);
  return names;
}

std::optional<ucred> peer_of(int connection) {
  ucred peer{};
  socklen_t size = sizeof peer;
  // The pid is 0 for a process outside this one's namespace of pids.
  if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) < 0 || peer.pid == 0)
    return std::nullopt;
  return peer;
}

}  // namespace gyre::serve
