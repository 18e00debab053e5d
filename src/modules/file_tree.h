#pragma once

#include <string>
#include <unordered_map>

#include "base/result.h"
#include "modules/package.h"

namespace gyre::modules {

// The file system as resolution sees it. It remembers packages and the real paths of folders. Of
// any other file it asks the kernel each time, with one call, since programs create files and then
// load them. Every path is absolute and normal.
class FileTree {
 public:
  struct Entry {
    enum class Kind { kMissing, kFile, kFolder };

    Kind kind = Kind::kMissing;
    bool is_link = false;
  };

  static Entry look_up(const std::string& path);
  // Only a yes is remembered.
  bool has_been_folder(const std::string& path);
  // `entry` is what look_up() said of the path.
  std::string real_path(const std::string& path, Entry entry);

  // The package.json in a folder, or null. `purpose` goes in the error if it is invalid.
  Result<const Package*> package_in(const std::string& folder, std::string_view purpose = {});
  // The nearest one in or above a folder, without leaving a node_modules folder.
  Result<const Package*> scope_of(std::string_view folder);

 private:
  const std::string& real_folder(const std::string& folder);

  std::unordered_map<std::string, std::string> real_folders_{{"/", "/"}};
  std::unordered_map<std::string, Package> packages_;
  std::unordered_map<std::string, const Package*> scopes_;
};

}  // namespace gyre::modules
