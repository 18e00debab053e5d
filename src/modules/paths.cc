#include "modules/paths.h"

#include <algorithm>

namespace gyre::modules {

std::string join_path(std::string_view folder, std::string_view path) {
  std::string joined(path.starts_with('/') || folder == "/" ? "" : folder);
  while (!path.empty()) {
    const std::string_view segment = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(segment.size() + 1, path.size()));
    if (segment == "..") {
      joined.resize(std::min(joined.rfind('/'), joined.size()));
    } else if (segment != "." && !segment.empty()) {
      joined.append("/").append(segment);
    }
  }
  return joined.empty() ? "/" : joined;
}

std::string_view parent_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  return slash == 0 || slash == std::string_view::npos ? "/" : path.substr(0, slash);
}

std::string_view name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view extension_of(std::string_view path) {
  const std::string_view name = name_of(path);
  const size_t dot = name.rfind('.');
  return dot == 0 || dot == std::string_view::npos ? "" : name.substr(dot);
}

bool is_relative(std::string_view specifier) {
  const std::string_view first = specifier.substr(0, specifier.find('/'));
  return first == "." || first == "..";
}

std::vector<std::string> node_modules_folders(std::string_view folder) {
  std::vector<std::string> folders;
  for (;; folder = parent_of(folder)) {
    if (name_of(folder) != "node_modules") folders.push_back(join_path(folder, "node_modules"));
    if (folder == "/") return folders;
  }
}

}  // namespace gyre::modules
