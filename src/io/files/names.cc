#include "io/files/names.h"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <vector>

#include "io/files/call.h"
#include "io/files/metadata.h"

namespace gyre::io::files {
namespace {

bool (*is_kept_from_unlink)(const char* path) = nullptr;

// Returns an errno: 0 if it made the directory, and EISDIR if there is one already.
int try_mkdir(const std::string& path, mode_t mode) {
  if (::mkdir(path.c_str(), mode) == 0) return 0;
  const int number = errno;
  if (number == ENOENT) return number;
  struct stat status{};
  if (::stat(path.c_str(), &status) < 0) return number == EEXIST ? errno : number;
  return S_ISDIR(status.st_mode) ? EISDIR : number;
}

}  // namespace

Result<void> rename(const Path& from, const Path& to) {
  return outcome(::rename(from.c_str(), to.c_str()), "rename", from, to);
}

Result<void> link(const Path& existing, const Path& path) {
  return outcome(::link(existing.c_str(), path.c_str()), "link", existing, path);
}

Result<void> symlink(const Path& target, const Path& path) {
  return outcome(::symlink(target.c_str(), path.c_str()), "symlink", target, path);
}

Result<void> unlink(const Path& path) {
  if (is_kept_from_unlink && is_kept_from_unlink(path.c_str())) return {};
  return outcome(::unlink(path.c_str()), "unlink", path);
}

void keep_from_unlink(bool (*is_kept)(const char* path)) { is_kept_from_unlink = is_kept; }

Result<Path> readlink(const Path& path) {
  std::array<char, PATH_MAX> target;
  const ssize_t size = ::readlink(path.c_str(), target.data(), target.size());
  GYRE_TRY(outcome(size, "readlink", path));
  return Path{std::string(target.data(), size)};
}

Result<Path> realpath(const Path& path) {
  std::array<char, PATH_MAX> resolved;
  if (::realpath(path.c_str(), resolved.data())) return Path{resolved.data()};
  return system_error(errno, "realpath", path.bytes);
}

Result<Path> resolve_links(const Path& path) {
  if (Result<Path> resolved = realpath(path)) return resolved;
  for (size_t end = 0; end != std::string::npos;) {
    end = path.bytes.find('/', end + 1);
    const Path prefix{path.bytes.substr(0, end)};
    GYRE_TRY(lstat(prefix, false));
    GYRE_TRY(stat(prefix, false));
  }
  // It exists but has no name of its own, like the pipe behind /dev/stdin.
  return path;
}

Result<void> mkdir(const Path& path, mode_t mode) {
  return outcome(::mkdir(path.c_str(), mode), "mkdir", path);
}

Result<std::optional<std::string>> make_directories(const Path& path, mode_t mode) {
  std::string current = path.bytes;
  std::vector<size_t> missing;  // Lengths of prefixes, the longest first.
  int status = try_mkdir(current, mode);
  while (status == ENOENT) {
    const size_t slash = current.rfind('/', current.find_last_not_of('/'));
    if (slash == std::string::npos || slash == 0) break;
    missing.push_back(current.size());
    current.resize(slash);
    status = try_mkdir(current, mode);
  }

  std::optional<std::string> first;
  for (; status == 0 || status == EISDIR; missing.pop_back()) {
    if (status == 0 && !first) first = current;
    if (missing.empty()) return first;
    current = path.bytes.substr(0, missing.back());
    status = try_mkdir(current, mode);
  }
  return system_error(status, "mkdir", path.bytes);
}

Result<Path> mkdtemp(const Path& prefix) {
  const std::string pattern = prefix.bytes + "XXXXXX";
  Path made{pattern};
  if (::mkdtemp(made.bytes.data())) return made;
  return system_error(errno, "mkdtemp", pattern);
}

Result<void> rmdir(const Path& path) { return outcome(::rmdir(path.c_str()), "rmdir", path); }

}  // namespace gyre::io::files
