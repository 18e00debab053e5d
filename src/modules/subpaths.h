#pragma once

// The "exports" and "imports" of a package.json, for both require() and import.

#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "modules/package.h"

namespace gyre::modules {

struct Deprecation {
  std::string code;
  std::string message;
};

// Who asks for a module.
struct Asker {
  std::string file;  // For messages. It may be empty.
  std::span<const std::string> conditions;
  std::vector<Deprecation>& deprecations;

  std::string imported_from() const { return file.empty() ? "" : " imported from " + file; }
};

// `subpath` is "." or starts with "./". Gives a file URL.
Result<std::string> resolve_export(const Package& package, std::string_view subpath,
                                   const Asker& asker);

struct ImportTarget {
  std::string text;
  bool names_package = false;  // Whether `text` is a specifier to resolve in turn, or a file URL.
};

// `name` starts with "#". `scope` is null for a file that is in no package.
Result<ImportTarget> resolve_package_import(const Package* scope, std::string_view name,
                                            const Asker& asker);

Failure invalid_specifier(std::string_view specifier, std::string_view reason, const Asker& asker);

}  // namespace gyre::modules
