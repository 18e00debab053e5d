// A load generator that sends one message on each connection, waits for the reply, and repeats.
// Unlike wrk it opens every connection before it starts, so a server that is slow to accept gets no
// lighter a load, and it can speak any protocol whose messages are fixed.
//
// Usage: lockstep PORT CONNECTIONS WARM_UP_SECONDS SECONDS OPENING START END MESSAGE START END
// Each message is in hexadecimal, and is followed by how its reply must start and end.

#include <netinet/in.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ranges>
#include <span>
#include <string>
#include <vector>

namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr int kWithinBacklog = 250;

void require(bool condition, const char* failure) {
  if (condition) return;
  std::fprintf(stderr, "lockstep: %s\n", failure);
  std::_Exit(1);
}

std::string from_hex(const std::string& hex) {
  std::string bytes;
  for (size_t i = 0; i < hex.size(); i += 2)
    bytes += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
  return bytes;
}

struct Exchange {
  explicit Exchange(std::span<char*> hex)
      : message(from_hex(hex[0])), reply_start(from_hex(hex[1])), reply_end(from_hex(hex[2])) {}
  std::string message, reply_start, reply_end;
};

struct Connection {
  void open(uint16_t port) {
    fd = socket(AF_INET, SOCK_STREAM, 0);
    const linger reset{.l_onoff = 1};  // Ports left in TIME_WAIT would run out.
    setsockopt(fd, SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
    const timeval patience{.tv_sec = 10};
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    const sockaddr_in address{
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    require(connect(fd, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0,
            "cannot connect");
  }

  void ask(const Exchange& exchange, Clock::time_point now) {
    asked_at = now;
    const auto& message = exchange.message;
    require(send(fd, message.data(), message.size(), MSG_NOSIGNAL) == std::ssize(message),
            "cannot send");
  }

  // Returns whether the reply is complete.
  bool read(const Exchange& exchange) {
    static std::array<char, 65536> buffer;
    const ssize_t size = recv(fd, buffer.data(), buffer.size(), 0);
    require(size > 0, "a connection ended, or had no reply");
    reply.append(buffer.data(), size);
    if (!reply.ends_with(exchange.reply_end)) return false;
    require(reply.starts_with(exchange.reply_start), "wrong reply");
    reply.clear();
    return true;
  }

  int fd = -1;
  std::string reply;
  Clock::time_point asked_at;
};

}  // namespace

int main(int argc, char** argv) {
  require(argc == 11, "wrong number of arguments");
  const std::span arguments(argv, argc);
  const Exchange opening(arguments.subspan(5)), exchange(arguments.subspan(8));
  const Seconds warm_up(std::stod(argv[3])), duration(std::stod(argv[4]));

  const int epoll = epoll_create1(0);
  std::vector<Connection> connections(std::stoi(argv[2]));
  for (const auto batch : connections | std::views::chunk(kWithinBacklog)) {
    for (auto& connection : batch) {
      connection.open(std::stoi(argv[1]));
      connection.ask(opening, {});
    }
    for (auto& connection : batch) {
      while (!connection.read(opening)) continue;
      epoll_event event{.events = EPOLLIN, .data = {.ptr = &connection}};
      epoll_ctl(epoll, EPOLL_CTL_ADD, connection.fd, &event);
    }
  }

  for (auto& connection : connections) connection.ask(exchange, Clock::now());
  const auto start = Clock::now() + warm_up;
  const auto end = start + duration;
  std::vector<double> latencies;
  std::array<epoll_event, 256> events;
  while (Clock::now() < end) {
    const int count = epoll_wait(epoll, events.data(), events.size(), 100);
    for (const auto& event : std::span(events).first(std::max(count, 0))) {
      auto& connection = *static_cast<Connection*>(event.data.ptr);
      if (!connection.read(exchange)) continue;
      const auto now = Clock::now();
      if (now >= start) latencies.push_back(Seconds(now - connection.asked_at).count());
      connection.ask(exchange, now);
    }
  }

  const size_t requests = latencies.size();
  require(requests > 0, "no replies");
  // A connection that the server starves must count too.
  for (const auto& connection : connections)
    if (connection.asked_at < start)
      latencies.push_back(Seconds(end - connection.asked_at).count());
  std::ranges::sort(latencies);
  std::printf("{\"requests\":%zu,\"seconds\":%f,\"p99\":%f,\"failed\":0}\n", requests,
              duration.count(), latencies[latencies.size() * 99 / 100] * 1000);
}
