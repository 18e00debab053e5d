// What lib/core/library/loader needs to load the rest of lib/.

#include "engine/library.h"

#include "engine/binding.h"
#include "engine/isolate.h"

namespace gyre::bindings {
namespace {

Result<v8::Local<v8::Object>> self(v8::Isolate* isolate) {
  return engine::Binding::instantiate(isolate, "library");
}

Result<v8::Local<v8::Function>> compile(v8::Isolate* isolate, std::string_view id, bool eagerly) {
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

constexpr engine::Export kExports[] = {
    engine::function<self>("self"),
    engine::function<engine::Binding::instantiate>("binding"),
    engine::function<compile>("compile"),
    engine::function<module_ids>("moduleIds"),
    engine::function<engine_extras>("engineExtras"),
};
const engine::Binding kBinding("library", kExports);

}  // namespace
}  // namespace gyre::bindings
