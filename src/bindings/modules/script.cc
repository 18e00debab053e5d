// Scripts, functions and contexts, for the CommonJS loader and node:vm.

#include "runtime/script/compile.h"
#include "runtime/script/memory.h"

namespace gyre {

template <>
constexpr auto engine::kFields<runtime::ContextOptions> =
    std::tuple{field("allowEval", &runtime::ContextOptions::allow_eval),
               field("allowWasm", &runtime::ContextOptions::allow_wasm),
               field("ownMicrotasks", &runtime::ContextOptions::own_microtasks)};

namespace bindings {
namespace {

bool is_context(runtime::Realm& realm, v8::Local<v8::Object> object) {
  return runtime::find_context(realm.isolate(), object).has_value();
}

constexpr engine::Export kExports[] = {
    engine::type<runtime::ScriptHandle>("ScriptHandle"),
    // An object that makeContext() returned, or undefined for the realm's own context.
    engine::type<runtime::Context>("Context"),
    engine::type<runtime::Origin>("Origin"),
    engine::type<runtime::RunOptions>("RunOptions"),
    // What every compiler returns. `cacheRejected` is present if a cache was given.
    engine::alias("Compiled<T>: Omit<ReturnType<typeof compileScript>, 'value'> & { value: T }"),
    engine::function<runtime::compile_script>("compileScript(source, origin)"),
    engine::function<runtime::run_script>("runScript(script, context, options)"),
    engine::function<runtime::script_cache>("scriptCache(script)"),
    // The properties of each of `scopes` are variables to the function.
    engine::function<runtime::compile_function>(
        "compileFunction(body, origin, parameters, scopes, makeCache)"),
    // Returns the sandbox, or with none, the new global object.
    engine::function<runtime::make_context>("makeContext(sandbox, options)"),
    // Lets `new ShadowRealm()` work, and tells `listener` the context of each.
    engine::function<runtime::on_shadow_realm>(
        "onShadowRealm(listener: (context: object) => void)"),
    engine::function<is_context>("isContext(object)"),
    // Reports heap bytes at the next garbage collection, which `eager` starts.
    engine::function<runtime::measure_contexts>(
        "measureContexts(eager, done(own, others, shared))"),
};
const engine::Binding kBinding("script", kExports);

}  // namespace
}  // namespace bindings
}  // namespace gyre
