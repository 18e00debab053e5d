#pragma once

// Binding a socket, for a script's servers and for the supervisor alike.

#include "io/net/address.h"

namespace gyre::io {

// A Unix socket ignores all of these, and an IPv4 socket the last.
struct BindOptions {
  bool reuse_address = false;
  bool reuse_port = false;
  bool ipv6_only = false;
};

// Returns 0 or a negative errno.
int bind_socket(int fd, const Address& address, BindOptions options);

struct BoundSocket {
  int fd;                     // The caller's to close, or a negative errno.
  bool is_activated = false;  // A service manager opened it, and owns its file.
};

// A new socket bound to `address`, or else the one that a service manager opened for it.
BoundSocket open_bound(const Address& address, bool datagram, BindOptions options);

}  // namespace gyre::io
