#include "io/net/bind.h"

#include "base/fd.h"
#include "io/net/activation.h"
#include "io/net/socket.h"

namespace gyre::io {

int bind_socket(int fd, const Address& address, BindOptions options) {
  const int version = address.ip_version();
  int status = 0;
  if (version != 0 && options.reuse_address)
    status = set_socket_option(fd, SocketOption::kReuseAddress, 1);
  if (status == 0 && version != 0 && options.reuse_port)
    status = set_socket_option(fd, SocketOption::kReusePort, 1);
  // Set even when false, because a system's default may be true.
  if (status == 0 && version == 6)
    status = set_socket_option(fd, SocketOption::kIpv6Only, options.ipv6_only);
  return status != 0 ? status : or_errno(::bind(fd, address.get(), address.size()));
}

BoundSocket open_bound(const Address& address, bool datagram, BindOptions options) {
  if (Fd activated = datagram ? Fd() : activated_socket(address))
    return {.fd = activated.release(), .is_activated = true};
  const int fd = open_socket(address.ip_version(), datagram);
  if (fd < 0) return {.fd = fd};
  Fd socket(fd);
  const int status = bind_socket(fd, address, options);
  if (status == 0) return {.fd = socket.release()};
  // Node reports a missing folder as EACCES.
  return {.fd = status == -ENOENT ? -EACCES : status};
}

}  // namespace gyre::io
