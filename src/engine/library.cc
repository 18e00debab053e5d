#include "engine/library.h"

#include <simdutf.h>
#include <v8-script.h>

#include <array>
#include <vector>

#include "engine/convert.h"
#include "engine/isolate.h"

namespace gyre::engine {
namespace {

constexpr auto kModuleParameters = std::to_array<std::string_view>(
    {"exports", "require", "module", "process", "__importStar", "__importDefault", "__intrinsics"});

// The globals that polyfills, promise libraries, fake clocks and DOM emulators replace.
constexpr auto kIntrinsics = std::to_array<std::string_view>({"Date",        "FinalizationRegistry",
                                                              "Intl",        "JSON",
                                                              "Map",         "Promise",
                                                              "Proxy",       "RegExp",
                                                              "Set",         "Symbol",
                                                              "WeakMap",     "WeakRef",
                                                              "WeakSet",     "ArrayBuffer",
                                                              "DataView",    "Float64Array",
                                                              "Int32Array",  "Uint8Array",
                                                              "Uint16Array", "Uint32Array"});

// As stack traces show it. Tools take "node:" as the mark of a frame that is not the user's.
std::string script_name(std::string_view id) {
  constexpr std::string_view kPublic = "api/node/";
  if (id.starts_with(kPublic)) return "node:" + std::string(id.substr(kPublic.size()));
  return "node:internal/" + std::string(id);
}

}  // namespace

std::vector<std::string_view> library_intrinsics() { return {std::from_range, kIntrinsics}; }

Result<v8::Local<v8::Function>> compile_library_module(v8::Isolate* isolate, std::string_view id,
                                                       bool eagerly) {
  using Compiler = v8::ScriptCompiler;
  const Image::Modules& modules = Isolate::from(isolate).image().modules();
  const auto found = modules.find(id);
  if (found == modules.end()) {
    return fail("ERR_UNKNOWN_BUILTIN_MODULE", "No such built-in module: " + script_name(id));
  }
  auto& module = const_cast<Image::Module&>(found->second);  // V8 only reads it.
  const auto text = GYRE_TRY(simdutf::validate_ascii(module.data(), module.length())
                                 ? checked(v8::String::NewExternalOneByte(isolate, &module))
                                 : new_string(isolate, module.source));

  auto options = eagerly ? Compiler::kEagerCompile : Compiler::kNoCompileOptions;
  Compiler::CachedData* cache = nullptr;
  if (!module.code_cache.empty()) {
    options = Compiler::kConsumeCodeCache;
    cache = new Compiler::CachedData(module.code_cache.data(), module.code_cache.size());
  }
  Compiler::Source source(text, v8::ScriptOrigin(new_name(isolate, script_name(id))), cache);
  std::vector<v8::Local<v8::String>> parameters;
  for (const std::string_view name : kModuleParameters)
    parameters.push_back(new_name(isolate, name));
  return checked(Compiler::CompileFunction(isolate->GetCurrentContext(), &source, parameters.size(),
                                           parameters.data(), 0, nullptr, options));
}

}  // namespace gyre::engine
