#include "modules/file_tree.h"

#include <sys/stat.h>

#include <cstdlib>

#include "base/c_pointer.h"
#include "modules/files.h"
#include "modules/load_report.h"
#include "modules/paths.h"

namespace gyre::modules {

FileTree::Entry FileTree::look_up(const std::string& path) {
  struct stat status{};
  if (path.contains('\0') || ::lstat(path.c_str(), &status) != 0) return {};
  const bool is_link = S_ISLNK(status.st_mode);
  if (is_link && ::stat(path.c_str(), &status) != 0) return {};
  return {S_ISDIR(status.st_mode) ? Entry::Kind::kFolder : Entry::Kind::kFile, is_link};
}

bool FileTree::has_been_folder(const std::string& path) {
  if (real_folders_.contains(path)) return true;
  const Entry entry = look_up(path);
  if (entry.kind != Entry::Kind::kFolder) return false;
  real_folders_.emplace(path, real_path(path, entry));
  return true;
}

std::string FileTree::real_path(const std::string& path, Entry entry) {
  if (!entry.is_link) return join_path(real_folder(std::string(parent_of(path))), name_of(path));
  // A link to a pipe, such as /dev/stdin, has no real path but can be read.
  const CPointer<char, ::free> real(::realpath(path.c_str(), nullptr));
  return real ? real.get() : path;
}

const std::string& FileTree::real_folder(const std::string& folder) {
  if (const auto known = real_folders_.find(folder); known != real_folders_.end()) {
    return known->second;
  }
  return real_folders_.emplace(folder, real_path(folder, look_up(folder))).first->second;
}

Result<const Package*> FileTree::package_in(const std::string& folder, std::string_view purpose) {
  if (const auto known = packages_.find(folder); known != packages_.end()) return &known->second;
  if (folder.contains('\0')) return nullptr;
  const std::string file = join_path(folder, "package.json");
  if (is_watched() && look_up(file).kind == Entry::Kind::kFile) report_load(file);
  const Result<ByteBuffer> json = read_file(file);
  if (!json) {
    // Running out of descriptors says nothing of whether the file is there.
    const std::string& code = json.error().code;
    if (code == "EMFILE" || code == "ENFILE" || code == "EIO") return Failure(json.error());
    return nullptr;
  }
  std::optional<Package> package = Package::parse(folder, json->text());
  if (!package) {
    return fail("ERR_INVALID_PACKAGE_CONFIG",
                "Invalid package config " + file + std::string(purpose) + ".");
  }
  return &packages_.emplace(folder, *std::move(package)).first->second;
}

Result<const Package*> FileTree::scope_of(std::string_view folder) {
  std::vector<std::string> walked;
  const Package* scope = nullptr;
  for (; !scope && name_of(folder) != "node_modules"; folder = parent_of(folder)) {
    if (const auto known = scopes_.find(walked.emplace_back(folder)); known != scopes_.end()) {
      scope = known->second;
      break;
    }
    scope = GYRE_TRY(package_in(walked.back()));
    if (folder == "/") break;
  }
  for (std::string& each : walked) scopes_.emplace(std::move(each), scope);
  return scope;
}

}  // namespace gyre::modules
