#pragma once

// File names, as text. Nothing here touches the file system.

#include <string>
#include <string_view>
#include <vector>

namespace gyre::modules {

// Absolute, with no ".", ".." or trailing slash. `folder` is such a path already.
std::string join_path(std::string_view folder, std::string_view path);
// The root is its own parent.
std::string_view parent_of(std::string_view path);
std::string_view name_of(std::string_view path);
// With its dot, or empty.
std::string_view extension_of(std::string_view path);
// Whether a specifier starts from the module that uses it: ".", "..", "./x" or "../x".
bool is_relative(std::string_view specifier);
// Where code in `folder` finds packages, nearest first.
std::vector<std::string> node_modules_folders(std::string_view folder);

}  // namespace gyre::modules
