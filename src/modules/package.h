#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/bytes.h"

namespace gyre::modules {

// The value of "exports" or "imports", or a part of it.
struct Target {
  enum class Kind { kNull, kString, kList, kMap, kOther };

  Kind kind = Kind::kNull;
  std::string key;   // In the map that holds this.
  std::string text;  // A string's value, or the JSON of a number or boolean.
  std::vector<Target> children;
};

// What resolution reads of a package.json.
struct Package {
  enum class Type { kNone, kCommonJs, kModule };

  // Nothing if the JSON is not a valid package.json.
  static std::optional<Package> parse(std::string folder, std::string_view json);

  std::string file() const;
  bool has_exports() const { return exports.kind != Target::Kind::kNull; }

  std::string folder;
  std::string name;
  std::string main;
  Type type = Type::kNone;
  Target exports;
  Target imports;
};

}  // namespace gyre::modules
