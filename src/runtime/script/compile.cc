#include "runtime/script/compile.h"

#include <climits>

namespace gyre::runtime {
namespace {

using Compiler = v8::ScriptCompiler;

v8::ScriptOrigin script_origin(v8::Isolate* isolate, const Origin& origin, bool is_module) {
  v8::Local<v8::PrimitiveArray> host_options;
  if (origin.importer) {
    host_options = v8::PrimitiveArray::New(isolate, 1);
    host_options->Set(isolate, 0, *origin.importer);
  }
  return {origin.name,
          origin.line_offset.value_or(0),
          origin.column_offset.value_or(0),
          /*resource_is_shared_cross_origin=*/true,
          /*script_id=*/-1,
          /*source_map_url=*/{},
          /*resource_is_opaque=*/false,
          /*is_wasm=*/false,
          is_module,
          host_options};
}

Compiler::CachedData* cached_data(const Origin& origin) {
  if (!origin.cache) return nullptr;
  const Bytes bytes = origin.cache->bytes;
  return new Compiler::CachedData(bytes.data(), std::min<size_t>(bytes.size(), INT_MAX));
}

}  // namespace

Compilation::Compilation(v8::Isolate* isolate, v8::Local<v8::String> text, const Origin& origin,
                         bool is_module)
    : isolate_(isolate),
      context_(origin.context.local),
      source_(text, script_origin(isolate, origin, is_module), cached_data(origin)) {}

std::optional<bool> Compilation::cache_rejected() const {
  const Compiler::CachedData* cache = source_.GetCachedData();
  return cache ? std::optional(cache->rejected) : std::nullopt;
}

ByteBuffer take_cache(Compiler::CachedData* made) {
  const std::unique_ptr<Compiler::CachedData> owned(made);
  return owned ? ByteBuffer(Bytes(owned->data, owned->length)) : ByteBuffer();
}

Result<Compiled<ScriptHandle>> compile_script(Realm& realm, v8::Local<v8::String> text,
                                              const Origin& origin) {
  Compilation compilation(realm.isolate(), text, origin);
  const auto script =
      GYRE_TRY(compilation.run([&](Compiler::Source* source, Compiler::CompileOptions options) {
        return Compiler::CompileUnboundScript(realm.isolate(), source, options);
      }));
  const ScriptHandle handle = GYRE_TRY(ScriptHandle::make(realm, script));
  return Compiled{handle, compilation.cache_rejected(), script->GetSourceMappingURL()};
}

Result<engine::Value> run_script(Realm& realm, ScriptHandle script, Context context,
                                 RunOptions options) {
  return run_in(realm, context.local, options,
                [&] { return script->BindToCurrentContext()->Run(context.local); });
}

ByteBuffer script_cache(ScriptHandle script) {
  return take_cache(Compiler::CreateCodeCache(script.get()));
}

Result<Compiled<v8::Local<v8::Function>>> compile_function(
    v8::Isolate* isolate, v8::Local<v8::String> text, const Origin& origin,
    std::vector<v8::Local<v8::String>> parameters, std::vector<v8::Local<v8::Object>> scopes,
    bool make_cache) {
  if (std::ranges::any_of(scopes, [](auto scope) { return scope->IsProxy(); })) {
    return fail_type("ERR_INVALID_ARG_VALUE", "A context extension cannot be a Proxy");
  }
  Compilation compilation(isolate, text, origin);
  const auto function =
      GYRE_TRY(compilation.run([&](Compiler::Source* source, Compiler::CompileOptions options) {
        return Compiler::CompileFunction(origin.context.local, source, parameters.size(),
                                         parameters.data(), scopes.size(), scopes.data(), options);
      }));
  Compiled compiled{function, compilation.cache_rejected(),
                    function->GetScriptOrigin().SourceMapUrl()};
  if (compiled.source_map_url.IsEmpty()) compiled.source_map_url = v8::Undefined(isolate);
  if (make_cache) compiled.cache = take_cache(Compiler::CreateCodeCacheForFunction(function));
  return compiled;
}

}  // namespace gyre::runtime
