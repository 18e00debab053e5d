#pragma once

// ES modules, for both the loader and node:vm. lib/ finds a module's dependencies and gives them to
// link(); V8 does the rest. Each call checks the module's status, where V8 would abort.

#include "runtime/script/compile.h"

namespace gyre::runtime::module {

enum Field { kContext, kCallback, kDependencies, kFieldCount };
using Module = Handle<v8::Module, kFieldCount>;

struct Request {
  v8::Local<v8::String> specifier;
  v8::Local<v8::Object> attributes;
  std::string_view phase;
};

// `fill_meta` is called with import.meta when that is first used, if the handle still lives.
Result<Compiled<Module>> compile(Realm& realm, v8::Local<v8::String> text, const Origin& origin,
                                 v8::Local<v8::Function> fill_meta);
// A module whose exports `evaluate` sets.
Result<Module> synthesize(Realm& realm, v8::Local<v8::String> name,
                          std::vector<v8::Local<v8::String>> exports, Context context,
                          v8::Local<v8::Function> evaluate);

std::vector<Request> requests(v8::Isolate* isolate, Module module);
// For each request, a module, or for one in the source phase, the source object.
void link(Module module, v8::Local<v8::Array> dependencies);
Result<void> instantiate(v8::Isolate* isolate, Module module);
// Returns a promise.
Result<engine::Value> evaluate(Realm& realm, Module module, RunOptions options);

v8::Module::Status status(Module module);
Result<engine::Value> namespace_of(Module module);
Result<engine::Value> error_of(Module module);
Result<bool> is_graph_async(Module module);
bool has_top_level_await(Module module);
Result<void> set_export(v8::Isolate* isolate, Module module, v8::Local<v8::String> name,
                        engine::Value value);
Result<ByteBuffer> code_cache(Module module);
// The source excerpt of each top-level await in the graph that is still waiting.
std::vector<std::string> stalled_awaits(v8::Isolate* isolate, Module module);

// Has import() call `hook`; bindings/modules/es_module.cc describes it.
void set_import_hook(Realm& realm, v8::Local<v8::Function> hook);

}  // namespace gyre::runtime::module

template <>
inline constexpr auto gyre::engine::kFields<gyre::runtime::module::Request> =
    std::tuple{field("specifier", &runtime::module::Request::specifier),
               field("attributes: Attributes", &runtime::module::Request::attributes),
               field("phase: Phase", &runtime::module::Request::phase)};
