// The little that every realm does, so that a debugger can attach later.

#include "inspector/debuggee.h"

#include "modules/url.h"
#include "runtime/script/context.h"

namespace gyre::bindings {
namespace {

using inspector::Debuggee, runtime::Realm;

bool enlist(Realm& realm, int thread_id, std::string name, std::string_view script,
            v8::Local<v8::Function> load_library) {
  std::string url = script.starts_with('/') ? modules::path_to_url(script) : std::string(script);
  return realm.state<Debuggee>().enlist(realm, {thread_id, std::move(name), std::move(url)},
                                        load_library);
}

void name_context(Realm& realm, runtime::Context context, std::string name, std::string origin) {
  realm.state<Debuggee>().add_context(context.local, std::move(name), std::move(origin));
}

constexpr engine::Export kExports[] = {
    // Makes the realm a target. `script` is a path or a URL. `loadLibrary` is called when the first
    // debugger comes. Returns whether a debugger wants this worker to wait for it.
    engine::function<enlist>("enlist(threadId, name, script, loadLibrary: () => void)"),
    // Shows a context of node:vm to debuggers.
    engine::function<name_context>("nameContext(context, name, origin)"),
};
const engine::Binding kBinding("debuggee", kExports);

}  // namespace
}  // namespace gyre::bindings
