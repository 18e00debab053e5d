// How lib/ loads an addon.

#include "napi/host.h"
#include "napi/library.h"
#include "runtime/realm.h"

namespace gyre {

template <>
constexpr auto engine::kFields<napi::Surface> = std::tuple{
    field("bufferPrototype", &napi::Surface::buffer_prototype),
    // Gets what a thread-safe function of an addon older than Node-API 10 leaves unhandled.
    field("onCallbackError: (error: unknown) => void", &napi::Surface::on_callback_error),
    // From now on, keeps the running scope's id and trigger id in `memory`, as two doubles.
    field("shareIds: (memory: ArrayBuffer) => void", &napi::Surface::share_ids),
    // From now on, makes every async context a Map from storages to their values.
    field("shareContexts: () => void", &napi::Surface::share_contexts),
    // A `triggerId` of -1 stands for the running scope's id.
    field("createScope: (resource: object, type: string, triggerId: number) => "
          "{ id: number; triggerId: number; observed: boolean }",
          &napi::Surface::create_scope),
    field("destroyScope: (id: number) => void", &napi::Surface::destroy_scope),
    // An `id` of 0 stands for no scope.
    field("enterScope: (resource: object, id: number, triggerId: number) => void",
          &napi::Surface::enter_scope),
    field("leaveScope: () => void", &napi::Surface::leave_scope),
    // `this` is the resource, and the receiver of the call.
    field("callInScope: (this: object, callback: (...args: unknown[]) => unknown, id: number, "
          "triggerId: number, ...args: unknown[]) => unknown",
          &napi::Surface::call_in_scope),
};

namespace bindings {
namespace {

Result<engine::Value> load(runtime::Realm& realm, const Path& path, int flags,
                           bool must_be_context_aware, v8::Local<v8::Object> module,
                           v8::Local<v8::Object> exports, const napi::Surface& surface) {
  return napi::load(napi::Host::of(realm, surface),
                    {path.bytes, flags, must_be_context_aware, module, exports});
}

constexpr engine::Export kExports[] = {
    engine::type<napi::Surface>("Surface"),
    // Loads the addon at an absolute path, with dlopen()'s flags, and returns its exports. One on
    // the C++ interface may set `module.exports` instead.
    engine::function<load>("load(path, flags, mustBeContextAware, module, exports, surface)"),
};
const engine::Binding kBinding("addon", kExports);

}  // namespace
}  // namespace bindings
}  // namespace gyre
