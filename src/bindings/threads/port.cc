// Message ports, and the channels between them.

#include "runtime/messaging/port.h"

#include "runtime/threads/descriptors.h"

namespace gyre::bindings {
namespace {

using engine::Value;
using runtime::ChannelEnd, runtime::Message, runtime::Parcel, runtime::MessagePort, runtime::Realm;
using Transfers = std::optional<runtime::Transfers>;

auto new_pair() {
  auto [first, second] = ChannelEnd::pair();
  return std::pair(Parcel::of(std::move(first)), Parcel::of(std::move(second)));
}

auto join(const std::string& name) { return Parcel::of(ChannelEnd::join(name)); }

Result<runtime::ResourceId> open_port(Realm& realm, Parcel& parcel,
                                      MessagePort::Listener listener) {
  return MessagePort::open(realm, GYRE_TRY(parcel.take<ChannelEnd>()), std::move(listener));
}

Result<std::shared_ptr<Parcel>> give_up(MessagePort& port) {
  return Parcel::of(GYRE_TRY(port.give_up()));
}

// By id, since a getter in the value may close the port.
Result<void> post(Realm& realm, runtime::ResourceId id, Value value, const Transfers& transfers) {
  Message message = GYRE_TRY(Message::write(realm, value, transfers));
  auto* port = dynamic_cast<MessagePort*>(realm.resources().find(id));
  if (port && port->end()) port->end()->post(std::move(message));
  return {};
}

Result<bool> post_to(Realm& realm, const std::string& name, Value value,
                     const Transfers& transfers) {
  return ChannelEnd::post_to(name, GYRE_TRY(Message::write(realm, value, transfers)));
}

Result<Value> take(Realm& realm, MessagePort& port, Value if_none,
                   std::optional<v8::Local<v8::Object>> beside) {
  const std::shared_ptr<Message> message = port.end() ? port.end()->take() : nullptr;
  if (!message) return if_none;
  if (!beside) return message->read(realm);
  const v8::Context::Scope entered(
      GYRE_TRY(engine::checked((*beside)->GetCreationContext(realm.isolate()))));
  return message->read(realm);
}

bool are_entangled(MessagePort& first, MessagePort& second) {
  return first.end() && second.end() && first.end()->shares_channel(*second.end());
}

auto pack_descriptor(runtime::ReleasedFd fd) { return Parcel::of(Fd(fd.number)); }

Result<runtime::OpenedFd> unpack_descriptor(Parcel& parcel) {
  return runtime::OpenedFd{GYRE_TRY(parcel.take<Fd>())};
}

constexpr engine::Export kExports[] = {
    // The two ends of a new channel.
    engine::function<new_pair>("newPair()"),
    // A new end of the process's channel with this name.
    engine::function<join>("join(name)"),
    // `listener` should take() one message, or, if `ended`, close the resource. The port starts
    // unreferenced.
    engine::function<open_port>("open(end, listener(ended)): ResourceId"),
    // The port closes soon, and its end, with the messages that wait there, can be opened
    // elsewhere.
    engine::function<give_up>("giveUp(port)"),
    // If there is no such port, the message is made and dropped.
    engine::function<post>("post(port: ResourceId, value, transfers?)"),
    // Returns whether the channel has a member.
    engine::function<post_to>("postTo(name, value, transfers?)"),
    // The value is made in the context that `beside` belongs to.
    engine::function<take>("take(port, ifNone, beside?)"),
    engine::function<are_entangled>("areEntangled(first, second)"),
    engine::function<&MessagePort::set_receiving>("setReceiving(port, receiving)"),
    engine::function<&MessagePort::close_soon>("closeSoon(port)"),
    engine::function<pack_descriptor>("packDescriptor(fd)"),
    engine::function<unpack_descriptor>("unpackDescriptor(parcel)"),
};
const engine::Binding kBinding("port", kExports);

}  // namespace
}  // namespace gyre::bindings
