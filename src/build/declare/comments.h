#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/js_type.h"

namespace gyre::declare {

// Finds the comments that document a binding in the C++ sources. Each is returned as one line, or
// is empty. Nothing else is taken from the text of the sources.
class Comments {
 public:
  explicit Comments(const std::filesystem::path& root);

  // "src/bindings/url.cc", for a path as the compiler saw it.
  std::string source_path(std::string_view compiled) const;

  // The comment above the row or field that has this label.
  std::string of_row(const engine::Label& label) const;
  // The comment above the table that has this row.
  std::string of_table(const engine::Label& first_row) const;
  // The comment above or after each of these enumerators of the enum with this qualified name.
  std::vector<std::string> of_enumerators(const std::string& name,
                                          const std::vector<std::string>& enumerators) const;

 private:
  // Without their indentation.
  using Lines = std::vector<std::string>;
  std::map<std::string, Lines> files_;
};

}  // namespace gyre::declare
