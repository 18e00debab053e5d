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
    engine::function<runtime::compile_script>("compileScript"),
    engine::function<runtime::run_script>("runScript"),
    engine::function<runtime::script_cache>("scriptCache"),
    engine::function<runtime::compile_function>("compileFunction"),
    engine::function<runtime::make_context>("makeContext"),
    engine::function<runtime::on_shadow_realm>("onShadowRealm"),
    engine::function<is_context>("isContext"),
    engine::function<runtime::measure_contexts>("measureContexts"),
};
const engine::Binding kBinding("script", kExports);

}  // namespace
}  // namespace bindings
}  // namespace gyre
