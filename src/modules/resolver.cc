// What require() and import have in common.

#include "modules/resolver.h"

#include <algorithm>

#include "modules/paths.h"
#include "modules/url.h"

namespace gyre::modules {

using Kind = FileTree::Entry::Kind;

std::optional<Resolver::PackageRequest> Resolver::split_request(std::string_view specifier) {
  size_t end = specifier.find('/');
  if (specifier.starts_with('@')) {
    if (end == std::string_view::npos) return std::nullopt;
    end = specifier.find('/', end + 1);
  }
  const std::string_view name = specifier.substr(0, end);
  if (name.empty() || name.starts_with('.') || name.contains('%') || name.contains('\\')) {
    return std::nullopt;
  }
  return PackageRequest{std::string(name), "." + std::string(specifier.substr(name.size()))};
}

std::optional<Resolver::File> Resolver::with_extension(const std::string& path,
                                                       Strings extensions) {
  for (const std::string& extension : extensions) {
    File file{path + extension, FileTree::look_up(path + extension)};
    if (file.entry.kind == Kind::kFile) return file;
  }
  return std::nullopt;
}

Resolver::Main Resolver::main_of(const std::string& folder, const Package* package,
                                 Strings extensions) {
  const bool named = package && !package->main.empty();
  if (named) {
    const std::string path = join_path(folder, package->main);
    const FileTree::Entry entry = FileTree::look_up(path);
    if (entry.kind == Kind::kFile) return {File{path, entry}};
    if (auto file = with_extension(path, extensions)) return {file};
    if (auto file = with_extension(join_path(path, "index"), extensions)) return {file};
  }
  return {with_extension(join_path(folder, "index"), extensions), named};
}

Result<std::string> Resolver::checked_path(const std::string& url, const Asker& asker) {
  const std::string_view location = std::string_view(url).substr(0, url.find_first_of("?#"));
  constexpr std::string_view kSeparators[] = {"%2f", "%2F", "%5c", "%5C"};
  if (std::ranges::any_of(kSeparators, [&](auto each) { return location.contains(each); })) {
    return invalid_specifier(location.substr(std::string_view("file://").size()),
                             R"(must not include encoded "/" or "\" characters)", asker);
  }
  return url_to_path(url);
}

std::string Resolver::canonical(const File& file, bool keep_links) {
  const std::string path = join_path("/", file.path);
  return keep_links ? path : tree_.real_path(path, file.entry);
}

Result<std::optional<std::string_view>> Resolver::format_of(const std::string& path) {
  constexpr std::pair<std::string_view, std::string_view> kByExtension[] = {
      {".mjs", "module"},
      {".cjs", "commonjs"},
      {".json", "json"},
      {".wasm", "wasm"},
      {".node", "addon"},
      {".mts", "module-typescript"},
      {".cts", "commonjs-typescript"}};
  const std::string_view extension = extension_of(path);
  for (const auto& [known, format] : kByExtension) {
    if (extension == known) return format;
  }
  const bool typed = extension == ".ts";
  if (!typed && extension != ".js" && !extension.empty()) return std::nullopt;
  const Package* scope = GYRE_TRY(tree_.scope_of(parent_of(path)));
  if (!scope || scope->type == Package::Type::kNone) return typed ? "typescript" : "ambiguous";
  if (scope->type == Package::Type::kModule) return typed ? "module-typescript" : "module";
  return typed ? "commonjs-typescript" : "commonjs";
}

Resolver::Found Resolver::scope_file(const std::string& path) {
  const bool is_folder = FileTree::look_up(path).kind == Kind::kFolder;
  const std::string normal = join_path("/", path);
  const Package* scope = GYRE_TRY(tree_.scope_of(is_folder ? normal : parent_of(normal)));
  return scope ? std::optional(scope->file()) : std::nullopt;
}

}  // namespace gyre::modules
