#pragma once

#include <v8-script.h>

#include "runtime/script/context.h"
#include "runtime/script/handle.h"
#include "runtime/script/run.h"

namespace gyre::runtime {

// Where source text comes from, and where it is compiled.
struct Origin {
  v8::Local<v8::String> name;
  std::optional<int> line_offset;
  std::optional<int> column_offset;
  std::optional<v8::Local<v8::Symbol>> importer;
  std::optional<SharedBytes> cache;
  Context context;
};

template <class T>
struct Compiled {
  T value;
  std::optional<bool> cache_rejected;
  engine::Value source_map_url;
  std::optional<ByteBuffer> cache;
};

// One use of V8's compiler.
class Compilation {
 public:
  Compilation(v8::Isolate* isolate, v8::Local<v8::String> text, const Origin& origin,
              bool is_module = false);

  // `compile` gets V8's source and options, and returns a MaybeLocal.
  auto run(auto compile) -> decltype(engine::checked(compile(nullptr, {}))) {
    const v8::Context::Scope entered(context_);
    v8::TryCatch caught(isolate_);
    auto result =
        compile(&source_, source_.GetCachedData() ? v8::ScriptCompiler::kConsumeCodeCache
                                                  : v8::ScriptCompiler::kNoCompileOptions);
    if (caught.HasCaught()) return rethrow_with_source(isolate_, caught);
    // The one failure for which V8 throws nothing.
    if (result.IsEmpty())
      return fail_type("ERR_INVALID_ARG_VALUE", "Parameters must be identifiers");
    return result.ToLocalChecked();
  }

  std::optional<bool> cache_rejected() const;

 private:
  v8::Isolate* isolate_;
  v8::Local<v8::Context> context_;
  v8::ScriptCompiler::Source source_;
};

// Copies and frees what V8's CreateCodeCache() returns.
ByteBuffer take_cache(v8::ScriptCompiler::CachedData* made);

using ScriptHandle = Handle<v8::UnboundScript>;

Result<Compiled<ScriptHandle>> compile_script(Realm& realm, v8::Local<v8::String> text,
                                              const Origin& origin);
Result<engine::Value> run_script(Realm& realm, ScriptHandle script, Context context,
                                 RunOptions options);
ByteBuffer script_cache(ScriptHandle script);

// The properties of each of `scopes` are variables to the function, as in a `with` statement.
Result<Compiled<v8::Local<v8::Function>>> compile_function(
    v8::Isolate* isolate, v8::Local<v8::String> text, const Origin& origin,
    std::vector<v8::Local<v8::String>> parameters, std::vector<v8::Local<v8::Object>> scopes,
    bool make_cache);

}  // namespace gyre::runtime

namespace gyre::engine {

template <>
inline constexpr auto kFields<runtime::Origin> = std::tuple{
    field("name", &runtime::Origin::name), field("lineOffset", &runtime::Origin::line_offset),
    field("columnOffset", &runtime::Origin::column_offset),
    // What import() in this code gives to the import hook.
    field("importer", &runtime::Origin::importer), field("cache", &runtime::Origin::cache),
    field("context", &runtime::Origin::context)};

template <class T>
inline constexpr auto kFields<runtime::Compiled<T>> =
    std::tuple{field("value", &runtime::Compiled<T>::value),
               field("cacheRejected", &runtime::Compiled<T>::cache_rejected),
               field("sourceMapUrl?: string", &runtime::Compiled<T>::source_map_url),
               field("cache", &runtime::Compiled<T>::cache)};

}  // namespace gyre::engine
