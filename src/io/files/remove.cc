#include "io/files/remove.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "io/files/call.h"
#include "io/files/directory.h"
#include "io/files/metadata.h"
#include "io/files/names.h"

namespace gyre::io::files {
namespace {

// Someone else may be removing the same tree.
Result<void> unless_gone(Result<void> result) {
  return !result && result.error().number == UV_ENOENT ? Result<void>() : result;
}

Result<void> remove_entry(const Directory& parent, const std::string& name, bool is_directory) {
  if (unlinkat(parent.fd(), name.c_str(), is_directory ? AT_REMOVEDIR : 0) == 0) return {};
  const int number = errno;
  return unless_gone(
      system_error(number, is_directory ? "rmdir" : "unlink", (parent.path() / name).bytes));
}

Result<void> remove_contents(const Path& root) {
  struct Level {
    Directory directory;
    std::string name;
  };
  std::vector<Level> levels;
  levels.emplace_back(GYRE_TRY(Directory::open(root, "scandir")));
  while (true) {
    Directory& directory = levels.back().directory;
    const std::optional<Entry> entry = GYRE_TRY(directory.next());
    if (!entry) {
      const std::string name = std::move(levels.back().name);
      levels.pop_back();
      if (levels.empty()) return {};
      GYRE_TRY(remove_entry(levels.back().directory, name, true));
    } else if (entry->type != UV_DIRENT_DIR) {
      GYRE_TRY(remove_entry(directory, entry->name, false));
    } else if (Result<Directory> child = directory.open_child(entry->name)) {
      levels.emplace_back(*std::move(child), entry->name);
    } else if (!remove_entry(directory, entry->name, true)) {  // An empty one need not be readable.
      return Failure(child.error());
    }
  }
}

Result<void> remove_tree(const Path& path) {
  Result<void> removed = rmdir(path);
  if (removed || removed.error().number != UV_ENOTEMPTY) return removed;
  GYRE_TRY(remove_contents(path));
  return rmdir(path);
}

bool may_pass(int number) {
  return number == UV_EBUSY || number == UV_EMFILE || number == UV_ENFILE ||
         number == UV_ENOTEMPTY || number == UV_EPERM;
}

}  // namespace

Result<void> remove(const Path& path, bool recursive, bool force, uint32_t retries,
                    uint32_t retry_delay_ms) {
  const auto status = lstat(path, false);
  if (!status) return force ? unless_gone(Failure(status.error())) : Failure(status.error());
  const bool is_directory = S_ISDIR(status->value_or(uv_stat_t{}).st_mode);
  if (is_directory && !recursive) {
    return Failure(
        Error{.code = "ERR_FS_EISDIR",
              .message = "Path is a directory: rm returned EISDIR (is a directory) " + path.bytes,
              .number = EISDIR,
              .syscall = "rm",
              .path = path.bytes});
  }
  for (uint32_t attempt = 0;; attempt++) {
    if (attempt > 0) uv_sleep(attempt * retry_delay_ms);
    Result<void> removed = unless_gone(is_directory ? remove_tree(path) : unlink(path));
    if (removed || attempt == retries || !may_pass(removed.error().number)) return removed;
  }
}

}  // namespace gyre::io::files
