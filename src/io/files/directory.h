#pragma once

#include <dirent.h>
#include <uv.h>

#include <deque>
#include <vector>

#include "base/bytes.h"
#include "base/c_pointer.h"
#include "base/path.h"
#include "base/result.h"

namespace gyre::io::files {

struct Entry {
  std::string name;
  uv_dirent_type_t type;
};

// One open directory.
class Directory {
 public:
  // `syscall` names the operation in errors.
  static Result<Directory> open(const Path& path, const char* syscall);
  // A subdirectory, never through a symbolic link.
  Result<Directory> open_child(const std::string& name) const;

  int fd() const { return dirfd(stream_.get()); }
  const Path& path() const { return path_; }
  // Gives nothing at the end. It skips "." and "..".
  Result<std::optional<Entry>> next();
  Result<std::vector<Entry>> sorted_entries();

 private:
  Directory(DIR* stream, Path path) : stream_(stream), path_(std::move(path)) {}

  CPointer<DIR, closedir> stream_;
  Path path_;
};

// Entries packed for one crossing into JavaScript: each is a path below the listed directory and
// then a NUL. If they are typed, each starts with its uv_dirent_type_t as a digit.
using Listing = ByteBuffer;

// Sorted, and breadth first. It follows symbolic links, but never twice to the same place on one
// path.
Result<Listing> list_directory(const Path& path, bool recursive, bool typed);

// Lists a directory a part at a time, in the file system's order. For one thread at a time.
class DirectoryReader {
 public:
  static Result<std::shared_ptr<DirectoryReader>> open(const Path& path, bool recursive);
  DirectoryReader(Directory root, bool recursive)
      : root_(root.path()), current_(std::move(root)), recursive_(recursive) {}

  // Typed, and empty at the end.
  Result<Listing> read(size_t limit);
  void close();

 private:
  Path root_;
  std::optional<Directory> current_;
  Path prefix_;  // From the root to the current directory.
  std::deque<Path> waiting_;
  bool recursive_;
};

}  // namespace gyre::io::files
