// Structured cloning within one thread, and the marks that objects can carry against it.

#include "engine/transfer.h"
#include "runtime/messaging/message.h"

namespace gyre {

template <>
constexpr auto engine::kFields<runtime::CloneHooks> = std::tuple{
    field("refuse", &runtime::CloneHooks::refuse),   field("pack", &runtime::CloneHooks::pack),
    field("unpack", &runtime::CloneHooks::unpack),   field("send", &runtime::CloneHooks::send),
    field("receive", &runtime::CloneHooks::receive),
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
    engine::function<set_hooks>("setHooks"),
    engine::function<clone>("clone"),
    engine::function<forbid_cloning>("forbidCloning"),
    engine::function<engine::forbid_transfer>("forbidTransfer"),
    engine::function<engine::is_transfer_forbidden>("isTransferForbidden"),
};
const engine::Binding kBinding("clone", kExports);

}  // namespace
}  // namespace bindings
}  // namespace gyre
