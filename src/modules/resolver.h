#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "modules/file_tree.h"
#include "modules/subpaths.h"

namespace gyre::modules {

// Turns specifiers into files, by Node's rules. require() deals in paths and guesses extensions;
// import deals in URLs and does not. resolve_require.cc and resolve_import.cc have what is their
// own.
class Resolver {
 public:
  using Strings = std::span<const std::string>;
  using Found = Result<std::optional<std::string>>;

  struct RequireRules {
    Strings extensions;
    Strings conditions;
    bool keep_links = false;
  };

  // Searches `folders`, in order, for a file, a folder or a package. A relative folder is not
  // valid.
  Found find_file(std::string_view request, Strings folders, const RequireRules& rules);
  // What the package that holds `parent` maps a request to: one of its "imports", or its own name.
  Found find_in_scope(std::string_view request, const std::string& parent,
                      const RequireRules& rules);

  // Gives a URL, which may name a file that does not exist.
  Result<std::string> resolve_url(std::string_view specifier, const std::string& parent_url,
                                  Strings conditions);
  // Checks that a file URL names a file, and gives the URL by which the module is known.
  Result<std::string> locate(const std::string& url, const std::string& parent_url,
                             bool keep_links);

  // "module" or "commonjs", either of them with "-typescript", "json", "wasm" or "addon".
  // "ambiguous" or "typescript" if no package.json gives the file a type; nothing for an unknown
  // extension.
  Result<std::optional<std::string_view>> format_of(const std::string& path);
  // The package.json that governs a file or folder, and that of a package named by a specifier.
  Found scope_file(const std::string& path);
  Result<std::string> package_file(std::string_view specifier, const std::string& parent);

  std::set<std::string, std::less<>> builtins;  // Those that need no "node:".
  std::vector<Deprecation> deprecations;        // For the caller to report and clear.

 private:
  struct PackageRequest {
    std::string name;
    std::string subpath;
  };
  struct File {
    std::string path;
    FileTree::Entry entry;
  };
  struct Main {
    std::optional<File> file;
    bool is_fallback = false;  // An index file in place of a "main" that names nothing.
  };

  static std::optional<PackageRequest> split_request(std::string_view specifier);
  static std::optional<File> with_extension(const std::string& path, Strings extensions);
  static Main main_of(const std::string& folder, const Package* package, Strings extensions);
  static Result<std::string> checked_path(const std::string& url, const Asker& asker);
  std::string canonical(const File& file, bool keep_links);

  Result<std::optional<File>> file_in_folder(const std::string& folder, Strings extensions);
  Found mapped_file(const std::string& url, const Asker& asker, bool keep_links);

  // These give URLs. `from` is the folder where the search starts.
  Result<std::string> resolve_hash(std::string_view name, std::string_view from,
                                   const Asker& asker);
  Result<std::string> resolve_bare(std::string_view specifier, std::string_view from,
                                   const Asker& asker);
  Result<std::string> resolve_main(const std::string& folder, const Package* package,
                                   const Asker& asker);
  Result<std::string> package_folder(const std::string& name, std::string_view from,
                                     const Asker& asker);

  FileTree tree_;
};

}  // namespace gyre::modules
