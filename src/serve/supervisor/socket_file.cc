#include "serve/supervisor/socket_file.h"

#include <sys/stat.h>

namespace gyre::serve {
namespace {

std::filesystem::path spare_for(const std::filesystem::path& path) {
  return path.parent_path() / ("." + path.filename().string() + ".gyre");
}

}  // namespace

SocketFile::SocketFile(const std::filesystem::path& path, FileIdentity& published)
    : identity_(published) {
  struct stat status{};
  if (lstat(path.c_str(), &status) < 0) return;
  identity_.device = status.st_dev;
  identity_.inode = status.st_ino;
  add_name(path);
}

SocketFile::~SocketFile() {
  names_.insert(spare_);
  for (const std::filesystem::path& name : names_) {
    // Another server may have taken the name since.
    if (identity_.is_at(name.c_str())) unlink(name.c_str());
  }
  identity_.inode = 0;
}

bool SocketFile::add_name(const std::filesystem::path& path) {
  if (!identity_.is_at(path.c_str()) && link(spare_.c_str(), path.c_str()) < 0) return false;
  names_.insert(path);
  // The spare follows the latest name, because old releases get deleted.
  const std::filesystem::path spare = spare_for(path);
  if (spare == spare_ && identity_.is_at(spare.c_str())) return true;
  if (identity_.is_at(spare_.c_str())) unlink(spare_.c_str());
  spare_ = spare;
  struct stat left{};
  if (lstat(spare.c_str(), &left) == 0 && S_ISSOCK(left.st_mode)) unlink(spare.c_str());
  std::ignore = link(path.c_str(), spare.c_str());
  return true;
}

void SocketFile::restore() {
  std::erase_if(names_, [&](const std::filesystem::path& name) {
    return !identity_.is_at(name.c_str()) && link(spare_.c_str(), name.c_str()) < 0;
  });
}

}  // namespace gyre::serve
