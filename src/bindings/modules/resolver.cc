// Finds and reads the files of modules.

#include "modules/resolver.h"

#include <unistd.h>

#include "engine/encoding.h"
#include "modules/files.h"
#include "modules/load_report.h"
#include "modules/paths.h"
#include "modules/url.h"
#include "runtime/realm.h"
#include "text/bom.h"

namespace gyre::bindings {
namespace {

using modules::Resolver;
using runtime::Realm;
using Strings = std::vector<std::string>;

Resolver& resolver(Realm& realm) { return realm.state<Resolver>(); }

void set_builtins(Realm& realm, const Strings& names) {
  resolver(realm).builtins = {names.begin(), names.end()};
}

Resolver::Found find_file(Realm& realm, std::string_view request, const Strings& folders,
                          const Strings& extensions, const Strings& conditions, bool keep_links) {
  return resolver(realm).find_file(request, folders, {extensions, conditions, keep_links});
}

Resolver::Found find_in_scope(Realm& realm, std::string_view request, const std::string& parent,
                              const Strings& conditions, bool keep_links) {
  return resolver(realm).find_in_scope(request, parent, {{}, conditions, keep_links});
}

Result<std::string> resolve_url(Realm& realm, std::string_view specifier,
                                const std::string& parent_url, const Strings& conditions) {
  return resolver(realm).resolve_url(specifier, parent_url, conditions);
}

Result<std::string> locate(Realm& realm, const std::string& url, const std::string& parent_url,
                           bool keep_links) {
  return resolver(realm).locate(url, parent_url, keep_links);
}

auto format_of(Realm& realm, const std::string& path) { return resolver(realm).format_of(path); }
auto scope_file(Realm& realm, const std::string& path) { return resolver(realm).scope_file(path); }

auto package_file(Realm& realm, std::string_view specifier, const std::string& parent) {
  return resolver(realm).package_file(specifier, parent);
}

std::optional<std::pair<std::string, std::string>> take_deprecation(Realm& realm) {
  auto& waiting = resolver(realm).deprecations;
  if (waiting.empty()) return std::nullopt;
  modules::Deprecation first = std::move(waiting.front());
  waiting.erase(waiting.begin());
  return std::pair(std::move(first.code), std::move(first.message));
}

int kind_of(const std::string& path) {
  return static_cast<int>(modules::FileTree::look_up(path).kind) - 1;
}

Result<v8::Local<v8::String>> read_source(v8::Isolate* isolate, const std::optional<Path>& path) {
  const ByteBuffer file = GYRE_TRY(path ? modules::read_file(path->bytes)
                                        : modules::read_all(STDIN_FILENO, "standard input"));
  return engine::decode(isolate, as_bytes(text::without_bom(file.text())), text::Encoding::kUtf8);
}

Result<ByteBuffer> read_bytes(const Path& path) { return modules::read_file(path.bytes); }

void report_load(const std::string& name) {
  if (!modules::is_watched()) return;
  const std::string path =
      name.starts_with("file:") ? modules::url_to_path(name).value_or("") : name;
  if (path.starts_with('/')) modules::report_load(path);
}

// Every path given to these is absolute.
constexpr engine::Export kExports[] = {
    // "ambiguous" is JavaScript, and "typescript" TypeScript, that no package.json gives a type.
    engine::alias("Format: `${'module' | 'commonjs'}${'' | '-typescript'}` | 'json' | 'wasm' | "
                  "'addon' | 'typescript' | 'ambiguous'"),
    // Names the built-in modules that need no "node:".
    engine::function<set_builtins>("setBuiltins(names)"),
    // For require(): searches `folders` for a file, a folder or a package.
    engine::function<find_file>("findFile(request, folders, extensions, conditions, keepLinks)"),
    // For require(): one of the "imports" of the package that holds `parent`, or that package by
    // its own name.
    engine::function<find_in_scope>("findInScope(request, parent, conditions, keepLinks)"),
    // For import: gives a URL, which may name a file that does not exist.
    engine::function<resolve_url>("resolveUrl(specifier, parentUrl, conditions)"),
    // For import: checks that a file URL names a file, and gives the URL by which the module is
    // known.
    engine::function<locate>("locate(url, parentUrl, keepLinks)"),
    engine::function<format_of>("formatOf(path): Format | undefined"),
    // The package.json that governs a file or folder.
    engine::function<scope_file>("scopeFile(path)"),
    // The package.json of the package that a bare specifier names.
    engine::function<package_file>("packageFile(specifier, parent)"),
    // The code and message of a warning that resolution has left to be emitted.
    engine::function<take_deprecation>("takeDeprecation()"),
    // 0 for a file, 1 for a folder, -1 for neither.
    engine::function<kind_of>("kindOf(path)"),
    // As UTF-8 with no byte order mark. With no path, reads standard input.
    engine::function<read_source>("readSource(path?)"),
    engine::function<read_bytes>("readBytes(path)"),
    // Tells --watch of a file that is about to be read, by its path or URL. Any other name is
    // ignored.
    engine::function<report_load>("reportLoad(name)"),
    engine::function<modules::node_modules_folders>("nodeModulesFolders(folder)"),
    engine::function<modules::path_to_url>("pathToUrl(path)"),
    engine::function<modules::url_to_path>("urlToPath(url)"),
};
const engine::Binding kBinding("resolver", kExports);

}  // namespace
}  // namespace gyre::bindings
