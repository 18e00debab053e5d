// What lib/host/serve needs: see lib/native/serve.d.ts.

#include <fcntl.h>

#include "bindings/serve/port_handle.h"
#include "connection/message_reader.h"
#include "connection/request_tracker.h"

template <>
struct gyre::engine::Implicit<gyre::bindings::ServingHost*> {
  static bindings::ServingHost* get(v8::Isolate* isolate) {
    runtime::Realm* realm = runtime::Realm::from(isolate);
    bindings::ServingHost* host = realm ? bindings::ServingHost::of(*realm) : nullptr;
    if (!host) isolate->ThrowError("No flag for serving under load was given");
    return host;
  }
};

namespace gyre::bindings {
namespace {

using connection::Connection;
using connection::MessageReader;
using connection::RequestTracker;

bool is_active(runtime::Realm& realm) { return ServingHost::of(realm) != nullptr; }
bool is_supervised(ServingHost& host) { return host.membership().supervisor_fd() >= 0; }
double drain_limit(ServingHost& host) { return host.membership().settings().drain; }

void begin_draining(ServingHost& host) {
  host.registry().process().begin_leaving(serve::Phase::kDraining);
}

runtime::ResourceId add_port(ServingHost& host, std::shared_ptr<serve::ListeningPort> port) {
  return host.realm().resources().add(std::make_unique<PortHandle>(host, std::move(port)));
}

int shared_port(ServingHost& host, std::string_view name, std::optional<uint16_t> number,
                bool ipv6_only, int file_mode, int ordinal) {
  const auto address = number ? io::Address::from_ip(name, *number) : io::Address::from_path(name);
  if (!address) return -EINVAL;
  auto port = host.membership().request_port({*address, ipv6_only, file_mode, ordinal});
  return port ? add_port(host, *std::move(port)) : port.error();
}

int own_port(ServingHost& host, int listener) {
  auto port = std::make_shared<serve::ListeningPort>();
  port->listener = Fd(fcntl(listener, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  return port->listener ? add_port(host, std::move(port)) : -errno;
}

void track(ServingHost& host, MessageReader& reader, Connection& handle, bool as_accepted) {
  const io::Stream& stream = handle.stream();
  std::shared_ptr<serve::TrackedConnection> tracked = host.registry().find(stream.fd());
  if (!tracked) return;
  const bool movable = as_accepted && tracked->port().http && reader.is_attached_to(handle) &&
                       typeid(stream) == typeid(io::FdStream) &&
                       stream.bytes_read() + stream.bytes_written() == 0;
  reader.track(std::make_unique<RequestTracker>(host.sentinel(), host.registry().loop_record(),
                                                std::move(tracked), movable));
}

constexpr engine::Export kExports[] = {
    engine::function<is_active>("isActive"),
    engine::function<is_supervised>("isSupervised"),
    engine::function<drain_limit>("drainLimit"),
    engine::function<begin_draining>("beginDraining"),
    engine::function<&ServingHost::on_told_to_leave>("onToldToLeave"),
    engine::function<shared_port>("sharedPort"),
    engine::function<own_port>("ownPort"),
    engine::function<&PortHandle::duplicate_listener>("duplicateListener"),
    engine::function<&PortHandle::secret>("secret"),
    engine::function<&PortHandle::open>("open"),
    engine::function<&PortHandle::keep>("keep"),
    engine::function<&PortHandle::stop_accepting>("stopAccepting"),
    engine::function<track>("track"),
    engine::function<&MessageReader::on_response_sent>("responseSent"),
};
const engine::Binding kBinding("serve", kExports);

}  // namespace
}  // namespace gyre::bindings
