// A native stream over a script's duplex, for TLS and HTTP/2.

#include "connection/connection.h"
#include "io/bridge_stream.h"

namespace gyre::bindings {
namespace {

using connection::Connection;

// The carrier's own way to the stream, since a filter may come between that and its handle.
using Link = std::weak_ptr<io::BridgeStream>;

std::tuple<std::unique_ptr<Connection>, std::shared_ptr<Link>> open(
    runtime::Realm& realm, runtime::CallbackOf<> on_demand) {
  auto stream = std::make_unique<io::BridgeStream>(
      realm.loop(), [&realm, on_demand = std::move(on_demand)] { realm.enter(on_demand); });
  auto link = std::make_shared<Link>(stream->reference());
  return {std::make_unique<Connection>(realm, std::move(stream)), std::move(link)};
}

std::tuple<ByteBuffer, bool, bool> take(Link& link) {
  io::BridgeStream::Demand demand;
  if (const auto stream = link.lock()) demand = stream->take();
  return {std::move(demand.output), demand.end, demand.reading};
}

void sent(Link& link, int status) {
  if (io::BridgeStream* stream = link.lock().get()) stream->sent(std::min(status, 0));
}

void receive(Link& link, const SharedBytes& bytes) {
  if (io::BridgeStream* stream = link.lock().get()) stream->receive(bytes);
}

void receive_end(Link& link) {
  if (io::BridgeStream* stream = link.lock().get()) stream->receive_end();
}

constexpr engine::Export kExports[] = {
    // Calls on a link whose stream has closed do nothing.
    engine::type<std::shared_ptr<Link>>("Link"),
    // Makes a stream for native/stream. `onDemand` runs when take() has something new.
    engine::function<open>("open(onDemand()) -> [id, link]"),
    // No more output comes until sent(). `end` is true once.
    engine::function<take>("take(link) -> [output, end, reading]"),
    // The status is 0 or a negative errno.
    engine::function<sent>("sent(link, status)"),
    engine::function<receive>("receive(link, bytes)"),
    engine::function<receive_end>("receiveEnd(link)"),
};
const engine::Binding kBinding("bridge", kExports);

}  // namespace
}  // namespace gyre::bindings
