#include <v8-script.h>

#include "engine/binding.h"

namespace gyre::bindings {
namespace {

using String = v8::Local<v8::String>;

Result<v8::Local<v8::Function>> compile(v8::Isolate* isolate, String text, String name,
                                        std::vector<String> parameters) {
  v8::ScriptCompiler::Source source(text, v8::ScriptOrigin(name));
  return engine::checked(v8::ScriptCompiler::CompileFunction(isolate->GetCurrentContext(), &source,
                                                             parameters.size(), parameters.data()));
}

constexpr engine::Export kExports[] = {engine::function<compile>("compileFunction")};
const engine::Binding kBinding("script", kExports);

}  // namespace
}  // namespace gyre::bindings
