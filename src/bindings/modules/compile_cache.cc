#include "runtime/script/compile_cache.h"

namespace gyre::bindings {
namespace {

using runtime::CompileCache;
using runtime::Origin;
using runtime::Realm;

auto compile_commonjs(Realm& realm, v8::Local<v8::String> text, const Origin& origin) {
  return realm.state<CompileCache>().compile_commonjs(realm, text, origin);
}

auto compile_module(Realm& realm, v8::Local<v8::String> text, const Origin& origin,
                    v8::Local<v8::Function> fill_meta) {
  return realm.state<CompileCache>().compile_module(realm, text, origin, fill_meta);
}

std::optional<std::string> find_text(Realm& realm, std::string_view kind, std::string_view source) {
  const std::optional<ByteBuffer> found = realm.state<CompileCache>().find_text(kind, source);
  return found.transform([](const ByteBuffer& bytes) { return std::string(bytes.text()); });
}

void save_text(Realm& realm, std::string_view kind, std::string_view source,
               std::string_view text) {
  realm.state<CompileCache>().save_text(kind, source, text);
}

Result<int> enable(Realm& realm, const std::optional<Path>& directory) {
  const auto named = directory.transform([](const Path& path) { return path.bytes; });
  return static_cast<int>(GYRE_TRY(realm.state<CompileCache>().enable(named)));
}

auto folder(Realm& realm) { return realm.state<CompileCache>().folder(); }
void flush(Realm& realm) { realm.state<CompileCache>().flush(realm.isolate()); }

constexpr engine::Export kExports[] = {
    // These two compile through the cache on disk.
    engine::function<compile_commonjs>("compileCommonJs(source, origin)"),
    engine::function<compile_module>(
        "compileModule(source, origin, fillMeta: (meta: Record<string, unknown>) => void)"),
    // What was made from a source and saved. `kind` names what that is.
    engine::function<find_text>("findText(kind, source)"),
    engine::function<save_text>("saveText(kind, source, text)"),
    // Returns one of module.constants.compileCacheStatus, or throws why the folder cannot be used.
    engine::function<enable>("enable(directory)"),
    engine::function<folder>("folder()"),
    // Blocks until all that has been compiled is on disk.
    engine::function<flush>("flush()"),
};
const engine::Binding kBinding("compile-cache", kExports);

}  // namespace
}  // namespace gyre::bindings
