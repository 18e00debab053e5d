// What lib/host/serve needs: see lib/native/serve.d.ts.

#include <fcntl.h>

#include "connection/message_reader.h"
#include "connection/served_port.h"

template <>
struct gyre::engine::Implicit<gyre::connection::ServingHost*> {
  static connection::ServingHost* get(v8::Isolate* isolate) {
    runtime::Realm* realm = runtime::Realm::from(isolate);
    connection::ServingHost* host = realm ? connection::ServingHost::of(*realm) : nullptr;
    if (!host) isolate->ThrowError("No flag for serving under load was given");
    return host;
  }
};

namespace gyre::bindings {
namespace {

using connection::Connection;
using connection::MessageReader;
using connection::ServedPort;
using connection::ServingHost;

bool is_active(runtime::Realm& realm) { return ServingHost::of(realm) != nullptr; }
bool is_supervised(ServingHost& host) { return host.membership().supervisor_fd() >= 0; }
double drain_limit(ServingHost& host) { return host.membership().settings().drain; }

void begin_draining(ServingHost& host) {
  host.registry().process().begin_leaving(serve::Phase::kDraining);
}

runtime::ResourceId add_port(ServingHost& host, std::shared_ptr<serve::ListeningPort> port) {
  return host.realm().resources().add(std::make_unique<ServedPort>(host, std::move(port)));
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

constexpr engine::Export kExports[] = {
    engine::function<is_active>("isActive"),
    engine::function<is_supervised>("isSupervised"),
    engine::function<drain_limit>("drainLimit"),
    engine::function<begin_draining>("beginDraining"),
    engine::function<&ServingHost::on_told_to_leave>("onToldToLeave"),
    engine::function<shared_port>("sharedPort"),
    engine::function<own_port>("ownPort"),
    engine::function<&ServedPort::duplicate_listener>("duplicateListener"),
    engine::function<&ServedPort::secret>("secret"),
    engine::function<&ServedPort::open>("open"),
    engine::function<&ServedPort::keep>("keep"),
    engine::function<&ServedPort::stop_accepting>("stopAccepting"),
    engine::function<&ServingHost::track_requests>("track"),
    engine::function<&MessageReader::on_response_sent>("responseSent"),
};
const engine::Binding kBinding("serve", kExports);

}  // namespace
}  // namespace gyre::bindings
