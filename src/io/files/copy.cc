#include "io/files/copy.h"

#include <sys/stat.h>

#include <filesystem>

#include "io/files/call.h"
#include "io/files/contents.h"
#include "io/files/directory.h"
#include "io/files/metadata.h"
#include "io/files/names.h"

namespace gyre::io::files {
namespace {

using Status = std::optional<uv_stat_t>;

Failure refuse(std::string code, int number, const Path& path, std::string message) {
  return Failure(Error{.code = std::move(code),
                       .message = std::move(message),
                       .number = number,
                       .syscall = "cp",
                       .path = path.bytes});
}

Failure refuse_copy_into_itself(const Path& from, const Path& to) {
  return refuse("ERR_FS_CP_EINVAL", EINVAL, to,
                "Cannot copy " + from.bytes + " to a subdirectory of self " + to.bytes);
}

Failure refuse_existing(const Path& to) {
  return refuse("ERR_FS_CP_EEXIST", EEXIST, to, "Target already exists: " + to.bytes);
}

Result<Status> status_of(const Path& path, const CopyOptions& options, bool may_be_missing) {
  return (options.dereference ? stat : lstat)(path, may_be_missing);
}

bool is_directory(const Status& status) { return status && S_ISDIR(status->st_mode); }

bool is_same_file(const Status& one, const Status& other) {
  return one && other && one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

// Absolute, with no dot segments and no slash at the end.
Path tidy(const std::filesystem::path& path) {
  std::error_code ignored;
  std::string text = std::filesystem::absolute(path, ignored).lexically_normal();
  if (text.size() > 1 && text.ends_with('/')) text.pop_back();
  return {text};
}

bool contains(const Path& outer, const Path& inner) {
  return (inner / "").bytes.starts_with((outer / "").bytes);
}

Path parent_of(const Path& path) {
  const size_t slash = path.bytes.rfind('/', path.bytes.find_last_not_of('/'));
  return {slash == std::string::npos ? "." : path.bytes.substr(0, std::max<size_t>(slash, 1))};
}

Path link_destination(const Path& link, const Path& target) {
  return tidy(std::filesystem::path(parent_of(link).bytes) / target.bytes);
}

Result<void> copy_link(const Path& from, const Path& to, const Status& existing,
                       const CopyOptions& options) {
  Path target = GYRE_TRY(readlink(from));
  const Path wanted = link_destination(from, target);
  if (!options.verbatim_symlinks && !target.bytes.starts_with('/')) target = wanted;
  if (existing && S_ISLNK(existing->st_mode)) {
    const Path current = link_destination(to, GYRE_TRY(readlink(to)));
    if (is_directory(stat(from, true).value_or(Status()))) {
      if (contains(wanted, current)) return refuse_copy_into_itself(wanted, current);
      if (contains(current, wanted)) {
        return refuse("ERR_FS_CP_SYMLINK_TO_SUBDIRECTORY", EINVAL, to,
                      "Cannot overwrite " + current.bytes + " with " + wanted.bytes);
      }
    }
    GYRE_TRY(unlink(to));
  }
  return symlink(target, to);
}

double to_seconds(uv_timespec_t time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

Result<void> copy_contents(const Path& from, const Path& to, bool exists,
                           const CopyOptions& options) {
  if (exists && !options.force)
    return options.error_on_exist ? refuse_existing(to) : Result<void>();
  if (exists) GYRE_TRY(unlink(to));
  GYRE_TRY(copy_file(from, to, options.mode));
  if (!options.preserve_timestamps) return {};
  // Reading has just changed the time of access.
  const uv_stat_t source = GYRE_TRY(stat(from, false)).value_or(uv_stat_t{});
  return utimes(to, to_seconds(source.st_atim), to_seconds(source.st_mtim));
}

Result<void> check_kinds(const Path& from, const Status& source, const Path& to,
                         const Status& existing) {
  if (is_same_file(source, existing)) {
    return refuse("ERR_FS_CP_EINVAL", EINVAL, to, "src and dest cannot be the same " + to.bytes);
  }
  if (!existing || is_directory(source) == is_directory(existing)) return {};
  if (is_directory(source)) {
    return refuse("ERR_FS_CP_DIR_TO_NON_DIR", EISDIR, to,
                  "Cannot overwrite non-directory " + to.bytes + " with directory " + from.bytes);
  }
  return refuse("ERR_FS_CP_NON_DIR_TO_DIR", ENOTDIR, to,
                "Cannot overwrite directory " + to.bytes + " with non-directory " + from.bytes);
}

// The depth is bounded, since every level lengthens a path that the kernel must accept.
Result<void> copy_all(const Path& from, const Path& to, const CopyOptions& options) {
  const std::optional<OpenedCopy> opened = GYRE_TRY(copy_entry(from, to, options));
  if (!opened) return {};
  const std::vector<Entry> entries =
      GYRE_TRY(Directory::open(from, "opendir").and_then([](Directory directory) {
        return directory.sorted_entries();
      }));
  for (const Entry& entry : entries)
    GYRE_TRY(copy_all(from / entry.name, to / entry.name, options));
  return opened->final_mode ? chmod(to, *opened->final_mode) : Result<void>();
}

}  // namespace

Result<void> prepare_copy(const Path& from, const Path& to, const CopyOptions& options) {
  const Status source = GYRE_TRY(status_of(from, options, false));
  const Path parent = parent_of(to);
  if (is_directory(source)) {
    std::error_code ignored;
    const Path real_parent{std::filesystem::weakly_canonical(
        std::filesystem::absolute(parent.bytes, ignored), ignored)};
    if (contains(GYRE_TRY(realpath(from)), real_parent)) return refuse_copy_into_itself(from, to);
  }
  if (!exists(parent)) GYRE_TRY(make_directories(parent, ACCESSPERMS));
  return {};
}

Result<std::optional<OpenedCopy>> copy_entry(const Path& from, const Path& to,
                                             const CopyOptions& options) {
  const Status source = GYRE_TRY(status_of(from, options, false));
  const Status existing = GYRE_TRY(status_of(to, options, true));
  GYRE_TRY(check_kinds(from, source, to, existing));
  const auto mode = static_cast<mode_t>(source ? source->st_mode : 0);
  switch (mode & S_IFMT) {
    case S_IFDIR:
      if (!options.recursive) {
        return refuse("ERR_FS_EISDIR", EISDIR, from,
                      "Recursive option not enabled, cannot copy a directory: " + from.bytes);
      }
      if (existing && options.error_on_exist && !options.force) return refuse_existing(to);
      if (existing) return OpenedCopy{};
      // Never more open to others than the original, and writable by us until it is filled.
      GYRE_TRY(mkdir(to, mode | S_IRWXU));
      return OpenedCopy{mode};
    case S_IFLNK:
      GYRE_TRY(copy_link(from, to, existing, options));
      return std::nullopt;
    case S_IFSOCK:
      return refuse("ERR_FS_CP_SOCKET", EINVAL, to, "Cannot copy a socket file: " + from.bytes);
    case S_IFIFO:
      return refuse("ERR_FS_CP_FIFO_PIPE", EINVAL, to, "Cannot copy a FIFO pipe: " + from.bytes);
    default:
      GYRE_TRY(copy_contents(from, to, existing.has_value(), options));
      return std::nullopt;
  }
}

Result<void> copy_tree(const Path& from, const Path& to, const CopyOptions& options) {
  GYRE_TRY(prepare_copy(from, to, options));
  return copy_all(from, to, options);
}

}  // namespace gyre::io::files
