#include "modules/load_report.h"
#include "modules/paths.h"
#include "modules/resolver.h"

namespace gyre::modules {
namespace {

using Kind = FileTree::Entry::Kind;

bool can_only_be_folder(std::string_view request) {
  const std::string_view last = name_of(request);
  return last.empty() || last == "." || last == "..";
}

// So that --watch restarts when one of them is made.
void report_guesses(const std::string& path, Resolver::Strings extensions) {
  report_load(path);
  for (const std::string& extension : extensions) {
    report_load(path + extension);
    report_load(join_path(path, "index" + extension));
  }
}

}  // namespace

Resolver::Found Resolver::find_file(std::string_view request, Strings folders,
                                    const RequireRules& rules) {
  static const std::string root = "/";
  const bool is_absolute = request.starts_with('/');
  const bool is_bare = !is_absolute && !is_relative(request);
  const std::optional<PackageRequest> wanted = is_bare ? split_request(request) : std::nullopt;
  const Asker asker{"", rules.conditions, deprecations};

  for (const std::string& given : is_absolute ? Strings(&root, 1) : folders) {
    const std::string folder = join_path(root, given);
    if (wanted) {
      // Most of the folders in a search do not exist, and one call rules out all the guesses.
      if (!tree_.has_been_folder(folder)) continue;
      const Package* package = GYRE_TRY(tree_.package_in(join_path(folder, wanted->name)));
      if (package && package->has_exports()) {
        const std::string url = GYRE_TRY(resolve_export(*package, wanted->subpath, asker));
        return mapped_file(url, asker, rules.keep_links);
      }
    }
    const std::string path = join_path(folder, request);
    const FileTree::Entry entry = FileTree::look_up(path);
    std::optional<File> file;
    if (!can_only_be_folder(request)) {
      file = entry.kind == Kind::kFile ? File{path, entry} : with_extension(path, rules.extensions);
    }
    if (!file && entry.kind == Kind::kFolder)
      file = GYRE_TRY(file_in_folder(path, rules.extensions));
    if (file) return canonical(*file, rules.keep_links);
    if (!is_bare && is_watched()) report_guesses(path, rules.extensions);
  }
  return std::nullopt;
}

Result<std::optional<Resolver::File>> Resolver::file_in_folder(const std::string& folder,
                                                               Strings extensions) {
  const Package* package = GYRE_TRY(tree_.package_in(folder));
  Main main = main_of(folder, package, extensions);
  if (!main.is_fallback) return std::move(main.file);
  if (!main.file) {
    return Failure(
        Error{.code = "MODULE_NOT_FOUND",
              .message = "Cannot find module '" + join_path(folder, package->main) +
                         "'. Please verify that the package.json has a valid \"main\" entry",
              .path = package->file()});
  }
  deprecations.push_back(
      {"DEP0128", "Invalid 'main' field in '" + package->file() + "' of '" + package->main +
                      "'. Please either fix that or report it to the module author"});
  return std::move(main.file);
}

Resolver::Found Resolver::find_in_scope(std::string_view request, const std::string& parent,
                                        const RequireRules& rules) {
  const Package* scope = GYRE_TRY(tree_.scope_of(parent_of(parent)));
  if (!scope) return std::nullopt;
  const Asker asker{parent, rules.conditions, deprecations};
  if (request.starts_with('#') && scope->imports.kind == Target::Kind::kMap) {
    Result<std::string> url = resolve_hash(request, scope->folder, asker);
    if (!url && url.error().code == "ERR_MODULE_NOT_FOUND") {
      return fail("MODULE_NOT_FOUND", "Cannot find module '" + std::string(request) + "'");
    }
    return mapped_file(GYRE_TRY(std::move(url)), asker, rules.keep_links);
  }
  const std::optional<PackageRequest> wanted = split_request(request);
  if (!wanted || wanted->name != scope->name || !scope->has_exports()) return std::nullopt;
  return mapped_file(GYRE_TRY(resolve_export(*scope, wanted->subpath, asker)), asker,
                     rules.keep_links);
}

Resolver::Found Resolver::mapped_file(const std::string& url, const Asker& asker, bool keep_links) {
  if (url.starts_with("node:")) return url;
  const std::string path = GYRE_TRY(checked_path(url, asker));
  const FileTree::Entry entry = FileTree::look_up(path);
  if (entry.kind != Kind::kFile) {
    return fail("MODULE_NOT_FOUND", "Cannot find module '" + path + "'");
  }
  return canonical({path, entry}, keep_links);
}

}  // namespace gyre::modules
