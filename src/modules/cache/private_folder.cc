#include "modules/cache/private_folder.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>

#include "modules/files.h"
#include "modules/paths.h"

namespace gyre::modules {
namespace {

Result<void> reach(const std::string& path) {
  if (path == "/") return {};
  const std::string parent(parent_of(path));
  GYRE_TRY(reach(parent));

  struct stat status{};
  if (::lstat(path.c_str(), &status) == 0) {
    if (!S_ISLNK(status.st_mode) || status.st_uid == ::geteuid() || status.st_uid == 0) return {};
    return fail("EPERM", "'" + path + "' is a link that another user made");
  }
  if (::stat(parent.c_str(), &status) != 0) return failed_call("stat", parent);
  if (status.st_uid != ::geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0) {
    return fail("EPERM", "'" + parent + "' belongs to another user");
  }
  if (::mkdir(path.c_str(), S_IRWXU) != 0 && errno != EEXIST) return failed_call("mkdir", path);
  return {};
}

}  // namespace

Result<Fd> open_private_folder(const std::string& path) {
  GYRE_TRY(reach(path));
  // The descriptor is what is checked and then used, so it does not matter if the path changes.
  Fd folder(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  struct stat status{};
  if (!folder || ::fstat(folder.get(), &status) != 0) return failed_call("open", path);
  if (status.st_uid != ::geteuid() || (status.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
    return fail("EPERM", "'" + path + "' is not private to this user");
  }
  return folder;
}

}  // namespace gyre::modules
