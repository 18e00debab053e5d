// Making, binding and connecting sockets, and listening on them.

#include "io/net/socket.h"

#include <sys/ioctl.h>

#include "connection/listener.h"
#include "connection/serving_host.h"
#include "io/descriptors.h"
#include "io/fd_stream.h"
#include "io/net/bind.h"
#include "runtime/threads/descriptors.h"
#include "serve/loop/this_loop.h"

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

// A worker may be terminated before a resource has taken the socket over, and must still close it.
int open(v8::Isolate* isolate, int ip_version, bool datagram) {
  const int fd = io::open_socket(ip_version, datagram);
  runtime::ScriptDescriptors::opened(isolate, fd);
  return fd;
}

std::tuple<int, bool> open_bound(v8::Isolate* isolate, std::string_view host,
                                 std::optional<uint16_t> port, bool datagram, bool reuse_address,
                                 bool reuse_port, bool ipv6_only) {
  const std::optional<Address> address = to_address(host, port);
  if (!address) return {-EINVAL, false};
  const auto [fd, is_activated] = io::open_bound(
      *address, datagram,
      {.reuse_address = reuse_address, .reuse_port = reuse_port, .ipv6_only = ipv6_only});
  if (!is_activated) runtime::ScriptDescriptors::opened(isolate, fd);
  if (fd >= 0 && datagram && port.value_or(0) != 0) serve::note_unwatched_server();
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
           Listener::OnAccept on_accept) {
  auto listener = std::make_unique<Listener>(realm, Fd(fd), std::move(on_accept));
  if (file) listener->acceptor().own_file(std::move(file->bytes));
  if (const int status = listener->acceptor().listen(backlog)) return status;
  if (!connection::ServingHost::of(realm)) serve::note_unwatched_server();
  return realm.resources().add(std::move(listener));
}

void set_accepting(Listener& listener, bool accepting) {
  listener.acceptor().set_accepting(accepting);
}

using SocketName = std::tuple<std::string, int, int>;

template <bool kOfPeer>
std::variant<int, SocketName> name(runtime::Realm& realm, int fd) {
  Address address;
  const int status = io::or_errno(address.fill(
      [&](auto... room) { return (kOfPeer ? getpeername : getsockname)(fd, room...); }));
  // When a connection goes to another loop, a placeholder takes its descriptor.
  auto* host = address.ip_version() == 0 ? connection::ServingHost::of(realm) : nullptr;
  if (const auto ends = host ? host->registry().former_ends(fd) : std::nullopt) {
    address = kOfPeer ? ends->peer : ends->local;
  } else if (status < 0) {
    return status;
  }
  return std::tuple{address.text(), address.ip_version(), int{address.port()}};
}

int unread_bytes(int fd) {
  int count = 0;
  return ioctl(fd, FIONREAD, &count) == 0 ? count : 0;
}

std::optional<std::string> canonical_ip(std::string_view text) {
  return Address::from_ip(text.substr(0, text.find('%'))).transform(&Address::text);
}

std::string_view descriptor_type(int fd) {
  const uv_handle_type type = uv_guess_handle(fd);
  return type == UV_UNKNOWN_HANDLE ? "unknown" : uv_handle_type_name(type);
}

int duplicate(int fd) { return or_errno(io::duplicate(fd).release()); }
void close(int fd) { const Fd closed(fd); }

// A function that returns a number gives a negative errno if it fails.
constexpr engine::Export kExports[] = {
    engine::enumeration<io::SocketOption>("SocketOption"),
    // The version is 0 for a Unix socket, whose address is its path.
    engine::type<SocketName>("SocketName[address, ipVersion, port]"),
    // 4, 6, or 0 for text that is not an IP address.
    engine::function<io::ip_version>("ipVersion(text)"),
    // The shortest form, without a zone.
    engine::function<canonical_ip>("canonicalIp(text)"),
    // Returns a descriptor that the caller owns. Version 0 makes a Unix socket.
    engine::function<open>("open(ipVersion, datagram)"),
    engine::function<duplicate>("duplicate(fd)"),
    engine::function<close>("close(fd)"),
    engine::function<descriptor_type>(
        "descriptorType(fd): 'tcp' | 'udp' | 'pipe' | 'tty' | 'file' | 'unknown'"),
    engine::function<io::set_nonblocking>("setNonblocking(fd)"),
    engine::function<io::set_socket_option>("setOption(fd, option, value)"),
    engine::function<io::socket_option>("option(fd, option)"),
    engine::function<io::reset_on_close>("resetOnClose(fd)"),
    // Lets everyone read or write the file of a Unix socket.
    engine::function<io::share_socket_file>("shareFile(fd, readable, writable)"),
    // With no port, `host` is the path of a Unix socket.
    engine::function<bind>("bind(fd, host, port, reuseAddress)"),
    // Returns a descriptor that the caller owns, and whether a service manager opened it.
    engine::function<open_bound>(
        "openBound(host, port, datagram, reuseAddress, reusePort, ipv6Only) -> [fd, isActivated]"),
    // Takes over `fd`, even if it fails. Returns a stream, which will get a Connect event.
    engine::function<connect>("connect(fd, host, port): ResourceId"),
    // Takes over `fd`, even if it fails, and removes `file` when closed. `onAccept` gets a stream
    // or an errno.
    engine::function<listen>("listen(fd, backlog, file, onAccept(stream: ResourceId)): ResourceId"),
    // While a listener is not accepting, connections wait in the kernel's queue.
    engine::function<set_accepting>("setAccepting(listener, accepting)"),
    engine::function<name<false>>("localName(fd)"),
    engine::function<name<true>>("peerName(fd)"),
    // How many bytes have arrived, and wait in the kernel.
    engine::function<unread_bytes>("unreadBytes(fd)"),
};
const engine::Binding kBinding("socket", kExports);

}  // namespace
}  // namespace gyre::bindings
