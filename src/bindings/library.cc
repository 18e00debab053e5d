// What lib/core/library/loader needs to load the rest of lib/.

#include "engine/library.h"

#include "engine/binding.h"
#include "engine/isolate.h"
#include "engine/lazy_value.h"

namespace gyre::bindings {
namespace {

Result<v8::Local<v8::Object>> self(v8::Isolate* isolate) {
  return engine::Binding::instantiate(isolate, "library");
}

Result<engine::Value> compile(v8::Isolate* isolate, std::string_view id, bool eagerly) {
  return engine::compile_library_module(isolate, id, eagerly);
}

std::vector<std::string_view> module_ids(v8::Isolate* isolate) {
  std::vector<std::string_view> ids;
  for (const auto& [id, module] : engine::Isolate::from(isolate).image().modules())
    ids.push_back(id);
  return ids;
}

v8::Local<v8::Object> engine_extras(v8::Isolate* isolate) {
  return isolate->GetCurrentContext()->GetExtrasBindingObject();
}

bool is_computed(v8::Isolate* isolate, v8::Local<v8::Object> object, v8::Local<v8::String> key) {
  return object->HasRealNamedCallbackProperty(isolate->GetCurrentContext(), key).FromMaybe(false);
}

constexpr engine::Export kExports[] = {
    // What the compiler calls for `import * as x` and `import x`. `export *` is not provided for.
    engine::alias("ImportHelper: (module: object) => object"),
    engine::alias("ModuleFunction: (exports: object, require: (specifier: string) => unknown, "
                  "module: { exports: object }, process: NodeJS.Process, importStar: ImportHelper, "
                  "importDefault: ImportHelper, intrinsics: object) => void"),
    engine::alias("EngineExtras: { getContinuationPreservedEmbedderData(): unknown; "
                  "setContinuationPreservedEmbedderData(data: unknown): void }"),
    // This binding, from which the loader gets the others.
    engine::function<self>("self()"),
    // The names of the globals that a module takes as its last parameters.
    engine::function<engine::library_intrinsics>("intrinsics()"),
    // Makes the exports of `native/NAME`.
    engine::function<engine::Binding::instantiate>("binding(name)"),
    // Compiles a module of lib/, by its path without the extension: "api/node/fs". `eagerly`
    // includes its functions.
    engine::function<compile>("compile(id, eagerly): ModuleFunction"),
    engine::function<module_ids>("moduleIds()"),
    // Defines what scripts see as a plain property, but is made by `make(key)` when first read.
    engine::function<engine::define_lazy_value>(
        "defineLazyValue(target, key, make: (key: never) => unknown, isEnumerable?)"),
    // Whether reading the property would run a getter, or make a lazy value.
    engine::function<is_computed>("isComputed(object, key)"),
    // Functions that V8 provides and can inline.
    engine::function<engine_extras>("engineExtras(): EngineExtras"),
};
const engine::Binding kBinding("library", kExports);

}  // namespace
}  // namespace gyre::bindings
