// What lib/host/serve needs.

#include "connection/message_reader.h"
#include "connection/served_port.h"
#include "crypto/tls/portable.h"
#include "io/descriptors.h"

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

using connection::MessageReader;
using connection::ServedPort;
using connection::ServingHost;

bool is_active(runtime::Realm& realm) { return ServingHost::of(realm) != nullptr; }
bool is_supervised(ServingHost& host) { return host.membership().supervisor_fd() >= 0; }
double drain_limit(ServingHost& host) { return host.membership().settings().drain; }

int loop_index(ServingHost& host) { return host.membership().index(); }
bool waits_for_ready(ServingHost& host) { return host.membership().settings().wait_ready; }
void announce_ready(ServingHost& host) { host.sentinel().ready_after_this_round(); }
void announce_settled(ServingHost& host) { host.membership().announce(serve::Progress::kSettled); }
void begin_draining(ServingHost& host) { host.membership().announce(serve::Progress::kDraining); }

bool is_starting(ServingHost& host) {
  return host.registry().process().phase() < serve::Phase::kServing;
}

bool has_work(ServingHost& host) {
  return host.realm().loop().alive() || host.realm().isolate()->HasPendingBackgroundTasks();
}

bool is_pressed(ServingHost& host) {
  const serve::Millis limit = host.membership().settings().shed;
  return limit > 0 && host.registry().process().delay > limit / 4;
}

void anchor(ServingHost& host, connection::Connection& connection) {
  if (const auto tracked = host.registry().find(connection.stream().fd())) tracked->anchor();
}

bool has_moved(ServingHost& host, connection::Connection& connection) {
  return host.registry().former_ends(connection.stream().fd()).has_value();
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
  port->listener = io::duplicate(listener);
  return port->listener ? add_port(host, std::move(port)) : -errno;
}

bool open_port(ServedPort& port, bool is_http, bool is_secure,
               ServedPort::OnConnection on_connection, runtime::CallbackOf<> on_allowed) {
  return port.open(is_http && !is_secure,
                   is_http && is_secure ? crypto::tls::Portable::unpack : nullptr,
                   std::move(on_connection), std::move(on_allowed));
}

bool has_metrics_port(ServingHost& host) {
  return host.membership().settings().metrics.has_value();
}

void on_metrics_wanted(ServingHost& host, runtime::CallbackOf<> listener) {
  host.reporter().on_metrics_wanted(std::move(listener));
}

void publish_metrics(ServingHost& host, std::string_view text) {
  host.reporter().publish_metrics(text);
}

bool trace_blocks(ServingHost& host, v8::Local<v8::Object> key) { return host.tracer().trace(key); }

constexpr engine::Export kExports[] = {
    // Whether this realm is the main thread's, and a flag for serving under load was given. The
    // rest throw if not.
    engine::function<is_active>("isActive()"),
    engine::function<is_supervised>("isSupervised()"),
    // How long a loop has to leave, in milliseconds.
    engine::function<drain_limit>("drainLimit()"),
    engine::function<loop_index>("loopIndex()"),
    engine::function<waits_for_ready>("waitsForReady()"),
    engine::function<is_starting>("isStarting()"),
    // Whether anything but timers keeps the process running.
    engine::function<has_work>("hasWork()"),
    // Whether turns of the loop have lately been long, by the measure of --shed.
    engine::function<is_pressed>("isPressed()"),
    // It takes effect when the current callback has returned.
    engine::function<announce_ready>("announceReady()"),
    // Tells the supervisor that this process will open no more ports.
    engine::function<announce_settled>("announceSettled()"),
    // Asks the supervisor to tell this loop to leave.
    engine::function<begin_draining>("beginDraining()"),
    // Called once. With `hasSuccessor`, idle connections are being handed to a new loop.
    engine::function<&ServingHost::on_told_to_leave>("onToldToLeave(listener(hasSuccessor))"),
    // The supervisor's socket for an IP address and port, or a path. Returns a port, or a negative
    // errno. `ordinal` tells apart the servers of this process that ask for the same.
    engine::function<shared_port>(
        "sharedPort(address, port, ipv6Only, fileMode, ordinal): ResourceId"),
    // For a socket of this process alone. Returns a port, or a negative errno.
    engine::function<own_port>("ownPort(fd): ResourceId"),
    // A new descriptor for the socket, or a negative errno.
    engine::function<&ServedPort::duplicate_listener>("duplicateListener(port)"),
    // Of a shared port: random bytes that are the same in every loop.
    engine::function<&ServedPort::secret>("secret(port)"),
    // Once the socket listens. `onConnection` gets the streams that do not come from the server's
    // own listener. If it returns false, the server must not accept until `onAllowed` is called.
    engine::function<open_port>(
        "open(port, isHttp, isSecure, onConnection(stream: ResourceId, wasAdmitted), onAllowed())"),
    // For a stream that the server's listener accepted. If false, another loop has it: close it
    // here.
    engine::function<&ServedPort::keep>("keep(port, stream)"),
    // Whether the loops together, with a new stream, have more than `limit` connections each.
    engine::function<&ServedPort::are_loops_overfull>("areLoopsOverfull(port, limit)"),
    // For a new stream that the server has no room for. If true, another loop has it: close it
    // here.
    engine::function<&ServedPort::pass_on>("passOn(port, stream, limit)"),
    // Admits what has connected so far, and lets go of the socket.
    engine::function<&ServedPort::stop_accepting>("stopAccepting(port)"),
    // Follows a connection's requests. It may move only if it is `asAccepted`, by the server that
    // reads it. Returns whether it can move, its count of requests in other loops, and the
    // milliseconds since the last.
    engine::function<&ServingHost::track_requests>("track(reader, stream, asAccepted)"),
    // Keeps a connection in this loop for as long as the process lasts.
    engine::function<anchor>("anchor(stream)"),
    // Whether a stream's connection has gone to another loop, or has been refused.
    engine::function<has_moved>("hasMoved(stream)"),
    // With `awaitsRequest`, no other response is owed and the connection stays open.
    engine::function<&MessageReader::on_response_sent>(
        "responseSent(reader, status, awaitsRequest)"),
    // Names the key of requests' marks in async contexts. Returns whether marks are wanted.
    engine::function<trace_blocks>("traceBlocks(key)"),
    engine::function<has_metrics_port>("hasMetricsPort()"),
    // Called at each scrape. The listener is to call publishMetrics().
    engine::function<on_metrics_wanted>("onMetricsWanted(listener())"),
    // Replaces the application's metrics from this process: see parse_exposition().
    engine::function<publish_metrics>("publishMetrics(text)"),
};
const engine::Binding kBinding("serve", kExports);

}  // namespace
}  // namespace gyre::bindings
