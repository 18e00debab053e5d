#pragma once

// Calls on a socket's descriptor. Each returns a negative errno if it fails.

#include <cerrno>

#include "io/net/address.h"

namespace gyre::io {

// Turns the result of a system call into itself or a negative errno.
template <class T>
T or_errno(T result) {
  return result < 0 ? -errno : result;
}

// An option with one meaning on IPv4 and IPv6.
enum class SocketOption {
  kReuseAddress,
  kReusePort,
  kIpv6Only,
  kNoDelay,
  kKeepAlive,
  kKeepAliveDelay,
  kKeepAliveInterval,
  kKeepAliveCount,
  kTypeOfService,
  kReceiveBuffer,
  kSendBuffer,
  kBroadcast,
  kTtl,
  kMulticastTtl,
  kMulticastLoopback,
  kLast = kMulticastLoopback,
};

// Returns a descriptor that does not block. `ip_version` 0 makes a Unix socket.
int open_socket(int ip_version, bool datagram);
int socket_family(int fd);
bool is_stream_listener(int fd);
int set_socket_option(int fd, SocketOption option, int value);
int socket_option(int fd, SocketOption option);
// Makes closing the socket reset the connection.
int reset_on_close(int fd);
// Makes a TCP listener ignore new handshakes, for good. Those under way still finish.
int ignore_handshakes(int fd);
int set_nonblocking(int fd);
// Lets everyone read or write the file of a Unix socket.
int share_socket_file(int fd, bool readable, bool writable);

}  // namespace gyre::io
