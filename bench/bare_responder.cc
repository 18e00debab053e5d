// The kernel's floor: one epoll loop that answers every read with the same response, and parses
// nothing.

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <string_view>

int main() {
  constexpr std::string_view kResponse =
      "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nDate: Thu, 01 Jan 1970 00:00:00 GMT\r\n"
      "Connection: keep-alive\r\nKeep-Alive: timeout=65\r\nContent-Length: 13\r\n\r\nHello, "
      "world\n";
  const int listener = socket(AF_INET, SOCK_STREAM, 0);
  const int on = 1;
  setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(listener, generic, size) || listen(listener, SOMAXCONN) ||
      getsockname(listener, generic, &size))
    return 1;
  std::printf("%d\n", ntohs(address.sin_port));
  std::fflush(stdout);

  const int epoll = epoll_create1(0);
  const auto watch = [epoll](int fd) {
    epoll_event event{.events = EPOLLIN, .data = {.fd = fd}};
    epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &event);
  };
  watch(listener);
  std::array<epoll_event, 256> events;
  std::array<char, 65536> buffer;
  for (;;) {
    for (int i = 0, count = epoll_wait(epoll, events.data(), events.size(), -1); i < count; i++) {
      const int fd = events[i].data.fd;
      if (fd == listener) {
        watch(accept4(listener, nullptr, nullptr, SOCK_NONBLOCK));
      } else if (recv(fd, buffer.data(), buffer.size(), 0) > 0) {
        send(fd, kResponse.data(), kResponse.size(), MSG_NOSIGNAL);
      } else {
        close(fd);
      }
    }
  }
}
