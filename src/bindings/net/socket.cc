// Making, binding and connecting sockets, and listening on them.

#include "io/net/socket.h"

#include <fcntl.h>

#include "connection/listener.h"
#include "io/fd_stream.h"
#include "io/net/bind.h"

namespace gyre::bindings {
namespace {

using connection::Connection;
using connection::Listener;
using io::Address;
using io::or_errno;

// With no port, `host` names a Unix socket.
std::optional<Address> to_address(std::string_view host, std::optional<uint16_t> port) {
  return port ? Address::from_ip(host, *port) : Address::from_path(host);
}

int bind(int fd, std::string_view host, std::optional<uint16_t> port, bool reuse_address) {
  const std::optional<Address> address = to_address(host, port);
  return address ? io::bind_socket(fd, *address, {.reuse_address = reuse_address}) : -EINVAL;
}

// Returns a descriptor that the caller owns, and whether a service manager opened it.
std::tuple<int, bool> open_bound(std::string_view host, std::optional<uint16_t> port, bool datagram,
                                 bool reuse_address, bool reuse_port, bool ipv6_only) {
  const std::optional<Address> address = to_address(host, port);
  if (!address) return {-EINVAL, false};
  const auto [fd, is_activated] = io::open_bound(
      *address, datagram,
      {.reuse_address = reuse_address, .reuse_port = reuse_port, .ipv6_only = ipv6_only});
  return {fd, is_activated};
}

int connect(runtime::Realm& realm, int number, std::string_view host,
            std::optional<uint16_t> port) {
  Fd fd(number);
  const std::optional<Address> address = to_address(host, port);
  if (!address) return -EINVAL;
  if (::connect(number, address->get(), address->size()) < 0 && errno != EINPROGRESS) return -errno;
  auto stream =
      std::make_unique<io::FdStream>(realm.loop(), std::move(fd), io::FdStream::Kind::kConnection);
  if (const int status = stream->await_connection()) return status;
  return realm.resources().add(std::make_unique<Connection>(realm, std::move(stream)));
}

int listen(runtime::Realm& realm, int fd, int backlog, std::optional<Path> file,
           runtime::Callback on_accept) {
  auto listener = std::make_unique<Listener>(realm, Fd(fd), std::move(on_accept));
  if (file) listener->acceptor().own_file(std::move(file->bytes));
  if (const int status = listener->acceptor().listen(backlog)) return status;
  return realm.resources().add(std::move(listener));
}

void set_accepting(Listener& listener, bool accepting) {
  listener.acceptor().set_accepting(accepting);
}

template <bool kOfPeer>
std::variant<int, std::tuple<std::string, int, int>> name(int fd) {
  Address address;
  if (address.fill(
          [&](auto... room) { return (kOfPeer ? getpeername : getsockname)(fd, room...); }) < 0)
    return -errno;
  return std::tuple{address.text(), address.ip_version(), int{address.port()}};
}

std::optional<std::string> canonical_ip(std::string_view text) {
  return Address::from_ip(text.substr(0, text.find('%'))).transform(&Address::text);
}

std::string_view descriptor_type(int fd) {
  const uv_handle_type type = uv_guess_handle(fd);
  return type == UV_UNKNOWN_HANDLE ? "unknown" : uv_handle_type_name(type);
}

int duplicate(int fd) { return or_errno(fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)); }
void close(int fd) { const Fd closed(fd); }

constexpr engine::Export kExports[] = {
    engine::function<io::ip_version>("ipVersion"),
    engine::function<canonical_ip>("canonicalIp"),
    engine::function<io::open_socket>("open"),
    engine::function<duplicate>("duplicate"),
    engine::function<close>("close"),
    engine::function<descriptor_type>("descriptorType"),
    engine::function<io::set_nonblocking>("setNonblocking"),
    engine::function<io::set_socket_option>("setOption"),
    engine::function<io::socket_option>("option"),
    engine::function<io::reset_on_close>("resetOnClose"),
    engine::function<io::share_socket_file>("shareFile"),
    engine::function<bind>("bind"),
    engine::function<open_bound>("openBound"),
    engine::function<connect>("connect"),
    engine::function<listen>("listen"),
    engine::function<set_accepting>("setAccepting"),
    engine::function<name<false>>("localName"),
    engine::function<name<true>>("peerName"),
};
const engine::Binding kBinding("socket", kExports);

}  // namespace
}  // namespace gyre::bindings
