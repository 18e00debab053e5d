// How lib/ loads an addon.

#include "napi/host.h"
#include "napi/library.h"
#include "runtime/realm.h"

namespace gyre::bindings {
namespace {

Result<engine::Value> load(runtime::Realm& realm, const Path& path, int flags,
                           v8::Local<v8::Object> exports, v8::Local<v8::Object> buffer_prototype,
                           v8::Local<v8::Function> on_callback_error) {
  const napi::Library library = GYRE_TRY(napi::Library::open(path.bytes, flags));
  return library.start(napi::Host::of(realm, {buffer_prototype, on_callback_error}), exports);
}

constexpr engine::Export kExports[] = {
    // Loads the Node-API addon at an absolute path, with dlopen()'s flags, and returns its exports.
    // `onCallbackError` gets what a thread-safe function of an addon older than version 10 leaves
    // unhandled.
    engine::function<load>(
        "load(path, flags, exports, bufferPrototype, onCallbackError: (error: unknown) => void)"),
};
const engine::Binding kBinding("addon", kExports);

}  // namespace
}  // namespace gyre::bindings
