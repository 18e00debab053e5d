#include "io/net/socket.h"

#include <linux/filter.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include <array>
#include <utility>

namespace gyre::io {
namespace {

struct OptionName {
  int level;
  int name;
  int ipv6_name = 0;  // At IPPROTO_IPV6, where it differs.
};

constexpr auto kOptionNames = std::to_array<OptionName>({
    {SOL_SOCKET, SO_REUSEADDR},
    {SOL_SOCKET, SO_REUSEPORT},
    {IPPROTO_IPV6, IPV6_V6ONLY},
    {IPPROTO_TCP, TCP_NODELAY},
    {SOL_SOCKET, SO_KEEPALIVE},
    {IPPROTO_TCP, TCP_KEEPIDLE},
    {IPPROTO_TCP, TCP_KEEPINTVL},
    {IPPROTO_TCP, TCP_KEEPCNT},
    {IPPROTO_IP, IP_TOS, IPV6_TCLASS},
    {SOL_SOCKET, SO_RCVBUF},
    {SOL_SOCKET, SO_SNDBUF},
    {SOL_SOCKET, SO_BROADCAST},
    {IPPROTO_IP, IP_TTL, IPV6_UNICAST_HOPS},
    {IPPROTO_IP, IP_MULTICAST_TTL, IPV6_MULTICAST_HOPS},
    {IPPROTO_IP, IP_MULTICAST_LOOP, IPV6_MULTICAST_LOOP},
});
static_assert(kOptionNames.size() == std::to_underlying(SocketOption::kLast) + 1);

int read_option(int fd, int level, int name) {
  int value = 0;
  socklen_t size = sizeof value;
  return getsockopt(fd, level, name, &value, &size) < 0 ? -errno : value;
}

OptionName option_name(int fd, SocketOption option) {
  const OptionName& known = kOptionNames[std::to_underlying(option)];
  if (known.ipv6_name != 0 && socket_family(fd) == AF_INET6) return {IPPROTO_IPV6, known.ipv6_name};
  return known;
}

}  // namespace

int open_socket(int ip_version, bool datagram) {
  const int ip_family = ip_version == 6 ? AF_INET6 : AF_INET;
  const int type = (datagram ? SOCK_DGRAM : SOCK_STREAM) | SOCK_NONBLOCK | SOCK_CLOEXEC;
  return or_errno(socket(ip_version == 0 ? AF_UNIX : ip_family, type, 0));
}

int socket_family(int fd) { return read_option(fd, SOL_SOCKET, SO_DOMAIN); }

bool is_stream_listener(int fd) {
  return read_option(fd, SOL_SOCKET, SO_TYPE) == SOCK_STREAM &&
         read_option(fd, SOL_SOCKET, SO_ACCEPTCONN) == 1;
}

int set_socket_option(int fd, SocketOption option, int value) {
  const OptionName found = option_name(fd, option);
  // An IPv6 socket that talks to an IPv4 peer goes by the IPv4 option.
  if (found.name == IPV6_TCLASS) setsockopt(fd, IPPROTO_IP, IP_TOS, &value, sizeof value);
  return or_errno(setsockopt(fd, found.level, found.name, &value, sizeof value));
}

int socket_option(int fd, SocketOption option) {
  const OptionName found = option_name(fd, option);
  return read_option(fd, found.level, found.name);
}

int reset_on_close(int fd) {
  const linger at_once{.l_onoff = 1, .l_linger = 0};
  return or_errno(setsockopt(fd, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once));
}

int ignore_handshakes(int fd) {
  constexpr uint32_t kFlagsOffset = 13;
  auto drop_syn = std::to_array<sock_filter>({
      BPF_STMT(BPF_LD | BPF_B | BPF_ABS, kFlagsOffset),
      BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, TH_SYN, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, 0),
      BPF_STMT(BPF_RET | BPF_K, UINT32_MAX),
  });
  const sock_fprog program{drop_syn.size(), drop_syn.data()};
  return or_errno(setsockopt(fd, SOL_SOCKET, SO_ATTACH_FILTER, &program, sizeof program));
}

int set_nonblocking(int fd) {
  int on = 1;
  return or_errno(ioctl(fd, FIONBIO, &on));
}

int share_socket_file(int fd, bool readable, bool writable) {
  Address address;
  if (address.fill([&](auto... room) { return getsockname(fd, room...); }) < 0) return -errno;
  const std::string path = address.text();
  struct stat status{};
  if (stat(path.c_str(), &status) < 0) return -errno;
  return or_errno(
      chmod(path.c_str(), status.st_mode | (readable ? 0444 : 0) | (writable ? 0222 : 0)));
}

}  // namespace gyre::io
