// Structured cloning within one thread, and the marks that objects can carry against it.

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

using runtime::Mark, runtime::Realm;

void set_hooks(Realm& realm, v8::Local<v8::Symbol> codec_key, runtime::CloneHooks hooks) {
  hooks.codec_key.Reset(realm.isolate(), codec_key);
  realm.state<runtime::CloneHooks>() = std::move(hooks);
}

Result<engine::Value> clone(Realm& realm, engine::Value value,
                            const std::optional<runtime::Transfers>& transfers) {
  return GYRE_TRY(runtime::Message::write(realm, value, transfers)).read(realm);
}

void mark(v8::Isolate* isolate, v8::Local<v8::Object> object, Mark mark) {
  std::ignore =
      object->SetPrivate(isolate->GetCurrentContext(), mark_key(isolate, mark), v8::True(isolate));
  // This stops the buffer's own transfer() too.
  if (mark == Mark::kUntransferable && object->IsArrayBuffer())
    object.As<v8::ArrayBuffer>()->SetDetachKey(v8::True(isolate));
}

bool has_mark(v8::Isolate* isolate, v8::Local<v8::Object> object, Mark mark) {
  return object->HasPrivate(isolate->GetCurrentContext(), mark_key(isolate, mark)).FromMaybe(false);
}

constexpr engine::Export kExports[] = {
    engine::function<set_hooks>("setHooks"),
    engine::function<clone>("clone"),
    engine::function<mark>("mark"),
    engine::function<has_mark>("hasMark"),
};
const engine::Binding kBinding("clone", kExports);

}  // namespace
}  // namespace bindings
}  // namespace gyre
