// A native stream over a script's duplex, for TLS and HTTP/2.

#include "connection/connection.h"
#include "io/bridge_stream.h"

namespace gyre::bindings {
namespace {

using connection::Connection;

// The carrier's own way to the stream, since a filter may come between that and its handle.
using Link = std::weak_ptr<io::BridgeStream>;

std::tuple<std::unique_ptr<Connection>, std::shared_ptr<Link>> open(runtime::Realm& realm,
                                                                    runtime::Callback on_demand) {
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
    engine::function<open>("open"),
    engine::function<take>("take"),
    engine::function<sent>("sent"),
    engine::function<receive>("receive"),
    engine::function<receive_end>("receiveEnd"),
};
const engine::Binding kBinding("bridge", kExports);

}  // namespace
}  // namespace gyre::bindings
