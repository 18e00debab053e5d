// Structured cloning within one thread, and the marks that objects can carry against it.

#include "engine/transfer.h"
#include "runtime/messaging/message.h"

namespace gyre {

template <>
constexpr auto engine::kFields<runtime::CloneHooks> = std::tuple{
    // Makes a DataCloneError.
    field("refuse: (reason: string) => Error", &runtime::CloneHooks::refuse),
    // For an object that has the codec key, or that V8 cannot look into.
    field("pack: (object: object) => Packed", &runtime::CloneHooks::pack),
    field("unpack: (packed: Packed) => object", &runtime::CloneHooks::unpack),
    // Gives up the transferred objects, once the rest of a message has been written.
    field("send: (objects: object[]) => Packed[]", &runtime::CloneHooks::send),
    field("receive: (packed: Packed[]) => object[]", &runtime::CloneHooks::receive),
};

namespace bindings {
namespace {

using runtime::Realm;

void set_hooks(Realm& realm, v8::Local<v8::Symbol> codec_key, runtime::CloneHooks hooks) {
  hooks.codec_key.Reset(realm.isolate(), codec_key);
  hooks.plain_prototype.Reset(realm.isolate(), v8::Object::New(realm.isolate())->GetPrototypeV2());
  realm.state<runtime::CloneHooks>() = std::move(hooks);
}

Result<engine::Value> clone(Realm& realm, engine::Value value,
                            const std::optional<runtime::Transfers>& transfers) {
  return GYRE_TRY(runtime::Message::write(realm, value, transfers)).read(realm);
}

void forbid_cloning(Realm& realm, v8::Local<v8::Object> object) {
  v8::Isolate* isolate = realm.isolate();
  auto& key = realm.state<runtime::CloneHooks>().uncloneable_key;
  if (key.IsEmpty()) key.Reset(isolate, v8::Private::New(isolate));
  std::ignore = object->SetPrivate(realm.context(), key.Get(isolate), v8::True(isolate));
}

constexpr engine::Export kExports[] = {
    // A port's end or a descriptor on its way to another thread. It can be opened once.
    engine::type<std::shared_ptr<runtime::Parcel>>("Parcel"),
    // The name of a codec, and what it made of an object.
    engine::alias("Packed: [codec: string, data: unknown]"),
    engine::type<runtime::Transfers>("Transfers"),
    engine::type<runtime::CloneHooks>("Hooks"),
    engine::function<set_hooks>("setHooks(codecKey, hooks)"),
    engine::function<clone>("clone(value, transfers?)"),
    // These marks are not inherited.
    engine::function<forbid_cloning>("forbidCloning(object)"),
    engine::function<engine::forbid_transfer>("forbidTransfer(object)"),
    engine::function<engine::is_transfer_forbidden>("isTransferForbidden(object)"),
};
const engine::Binding kBinding("clone", kExports);

}  // namespace
}  // namespace bindings
}  // namespace gyre
