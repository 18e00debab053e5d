#include "modules/paths.h"
#include "modules/resolver.h"
#include "modules/url.h"

namespace gyre::modules {
namespace {

using Kind = FileTree::Entry::Kind;

std::string shown(const std::string& url) { return url_to_path(url).value_or(url); }

Failure not_found(std::string_view what, const std::string& name, const Asker& asker) {
  return fail("ERR_MODULE_NOT_FOUND",
              "Cannot find " + std::string(what) + " '" + name + "'" + asker.imported_from());
}

}  // namespace

Result<std::string> Resolver::resolve_url(std::string_view specifier, const std::string& parent_url,
                                          Strings conditions) {
  if (specifier.starts_with('/') || is_relative(specifier)) {
    if (auto url = join_url(specifier, parent_url)) return *std::move(url);
  } else if (auto url = join_url(specifier)) {
    return *std::move(url);
  } else if (builtins.contains(specifier)) {
    return "node:" + std::string(specifier);
  } else if (parent_url.starts_with("file:")) {
    const Asker asker{GYRE_TRY(url_to_path(parent_url)), conditions, deprecations};
    const std::string_view from = parent_of(asker.file);
    return specifier.starts_with('#') ? resolve_hash(specifier, from, asker)
                                      : resolve_bare(specifier, from, asker);
  }
  return fail_type("ERR_UNSUPPORTED_RESOLVE_REQUEST",
                   "Failed to resolve module specifier \"" + std::string(specifier) + "\" from \"" +
                       parent_url + "\": Invalid relative URL or base scheme is not hierarchical.");
}

Result<std::string> Resolver::locate(const std::string& url, const std::string& parent_url,
                                     bool keep_links) {
  const Asker asker{shown(parent_url), {}, deprecations};
  const std::string path = GYRE_TRY(checked_path(url, asker));
  const FileTree::Entry entry = FileTree::look_up(path);
  if (entry.kind == Kind::kFolder || path.ends_with('/')) {
    return fail("ERR_UNSUPPORTED_DIR_IMPORT", "Directory import '" + path +
                                                  "' is not supported resolving ES modules" +
                                                  asker.imported_from());
  }
  if (entry.kind == Kind::kMissing) return not_found("module", path, asker);
  return path_to_url(canonical({path, entry}, keep_links)) +
         url.substr(std::min(url.find_first_of("?#"), url.size()));
}

Result<std::string> Resolver::resolve_hash(std::string_view name, std::string_view from,
                                           const Asker& asker) {
  const Package* scope = GYRE_TRY(tree_.scope_of(from));
  ImportTarget target = GYRE_TRY(resolve_package_import(scope, name, asker));
  if (!target.names_package) return std::move(target.text);
  if (builtins.contains(target.text)) return "node:" + target.text;
  return resolve_bare(target.text, scope->folder, asker);
}

Result<std::string> Resolver::resolve_bare(std::string_view specifier, std::string_view from,
                                           const Asker& asker) {
  const std::optional<PackageRequest> wanted = split_request(specifier);
  if (!wanted) return invalid_specifier(specifier, "is not a valid package name", asker);
  const Package* scope = GYRE_TRY(tree_.scope_of(from));
  if (scope && scope->name == wanted->name && scope->has_exports()) {
    return resolve_export(*scope, wanted->subpath, asker);
  }
  const std::string folder = GYRE_TRY(package_folder(wanted->name, from, asker));
  const Package* package = GYRE_TRY(tree_.package_in(
      folder, " while importing \"" + std::string(specifier) + "\" from " + asker.file));
  if (package && package->has_exports()) return resolve_export(*package, wanted->subpath, asker);
  if (wanted->subpath == ".") return resolve_main(folder, package, asker);
  if (auto url = join_url(wanted->subpath, path_to_url(folder) + "/")) return *std::move(url);
  return invalid_specifier(specifier, "is not a valid package subpath", asker);
}

Result<std::string> Resolver::package_folder(const std::string& name, std::string_view from,
                                             const Asker& asker) {
  for (const std::string& modules : node_modules_folders(from)) {
    std::string folder = join_path(modules, name);
    if (FileTree::look_up(folder).kind == Kind::kFolder) return folder;
  }
  return not_found("package", name, asker);
}

Result<std::string> Resolver::resolve_main(const std::string& folder, const Package* package,
                                           const Asker& asker) {
  static const std::string extensions[] = {".js", ".json", ".node"};
  const std::string named = package ? package->main : "";
  const std::string expected = join_path(folder, named.empty() ? "index.js" : named);
  const std::optional<File> file = main_of(folder, package, extensions).file;
  if (!file) return not_found("package", expected, asker);

  std::string url = path_to_url(file->path);
  if ((named.empty() || file->path != expected) && GYRE_TRY(format_of(file->path)) == "module") {
    const std::string entry =
        '"' + file->path.substr(std::min(folder.size() + 1, file->path.size())) + '"';
    deprecations.push_back(
        {"DEP0151",
         named.empty()
             ? R"(No "main" or "exports" field defined in the package.json for )" + folder +
                   "/ resolving the main entry point " + entry + "," + asker.imported_from() +
                   ".\nDefault \"index\" lookups for the main are deprecated for ES modules."
             : "Package " + folder + R"(/ has a "main" field set to ")" + named +
                   "\", excluding the full filename and extension to the resolved file at " +
                   entry + "," + asker.imported_from() +
                   ".\n Automatic extension resolution of the \"main\" field is deprecated for ES "
                   "modules."});
  }
  return url;
}

Result<std::string> Resolver::package_file(std::string_view specifier, const std::string& parent) {
  const Asker asker{parent, {}, deprecations};
  const std::optional<PackageRequest> wanted = split_request(specifier);
  if (!wanted) return invalid_specifier(specifier, "is not a valid package name", asker);
  const Package* scope = GYRE_TRY(tree_.scope_of(parent_of(parent)));
  if (scope && scope->name == wanted->name && scope->has_exports()) return scope->file();
  return join_path(GYRE_TRY(package_folder(wanted->name, parent_of(parent), asker)),
                   "package.json");
}

}  // namespace gyre::modules
