#include "io/net/datagram.h"

#include <cerrno>

#include "runtime/realm.h"

namespace gyre::bindings {
namespace {

using io::Address;
using OnMessage = runtime::CallbackOf<Bytes, std::string, int, int>;
using OnStatus = runtime::CallbackOf<int>;

class DatagramHandle final : public runtime::Resource, private io::DatagramSocket::Listener {
 public:
  DatagramHandle(runtime::Realm& realm, Fd fd, OnMessage on_message, OnStatus on_status)
      : realm_(realm),
        on_message_(std::move(on_message)),
        on_status_(std::move(on_status)),
        socket_(realm.loop().poller(), std::move(fd), *this) {}

  io::DatagramSocket& socket() { return socket_; }
  void set_referenced(bool referenced) override { socket_.set_referenced(referenced); }
  std::string_view kind() const override { return "UDPWrap"; }

 private:
  void on_message(Bytes bytes, const Address& sender) override {
    realm_.enter(on_message_, bytes, sender.text(), sender.ip_version(), sender.port());
  }
  void on_error(int status) override { realm_.enter(on_status_, status); }
  void on_writable() override { realm_.enter(on_status_, 0); }

  runtime::Realm& realm_;
  OnMessage on_message_;
  OnStatus on_status_;
  io::DatagramSocket socket_;
};

int open(runtime::Realm& realm, int fd, bool shared, OnMessage on_message, OnStatus on_status) {
  auto handle =
      std::make_unique<DatagramHandle>(realm, Fd(fd), std::move(on_message), std::move(on_status));
  if (const int status = handle->socket().start(shared)) return status;
  return realm.resources().add(std::move(handle));
}

// Calls `use` with the address, or with null if there is no `ip`.
int with_peer(const std::optional<std::string>& ip, uint16_t port, auto use) {
  if (!ip) return use(nullptr);
  const std::optional<Address> peer = Address::from_ip(*ip, port);
  return peer ? use(&*peer) : -EINVAL;
}

int send(DatagramHandle& handle, Bytes bytes, const std::optional<std::string>& ip, uint16_t port) {
  return with_peer(ip, port,
                   [&](const Address* peer) { return handle.socket().send(bytes, peer); });
}

int connect(DatagramHandle& handle, const std::optional<std::string>& ip, uint16_t port) {
  return with_peer(ip, port, [&](const Address* peer) { return handle.socket().connect(peer); });
}

// Each function gives a negative errno if it fails.
constexpr engine::Export kExports[] = {
    // Takes over a bound UDP socket, even if it fails. `onStatus` gets an errno, or 0 when send()
    // may be tried again.
    engine::function<open>("open(fd, sharedWithOtherProcesses, onMessage(bytes, ip, ipVersion, "
                           "port), onStatus(status)): ResourceId"),
    // Returns the size. With no `ip` it goes to the connected peer. After EAGAIN, `onStatus` will
    // be called.
    engine::function<send>("send(id, bytes, ip, port)"),
    // With no `ip`, disconnects.
    engine::function<connect>("connect(id, ip, port)"),
    // An empty `via` lets the system choose the interface; an empty `source` means every source.
    engine::function<io::set_multicast_membership>("setMembership(fd, member, group, via, source)"),
    engine::function<io::set_multicast_interface>("setMulticastInterface(fd, via)"),
};
const engine::Binding kBinding("datagram", kExports);

}  // namespace
}  // namespace gyre::bindings
