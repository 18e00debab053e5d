#pragma once

#include <filesystem>
#include <set>

#include "serve/loop_table.h"

namespace gyre::serve {

// The file of a Unix socket that the supervisor has bound. Programs remove that file before they
// listen, in case a crash left it, and a socket cannot be bound twice. So a hidden hard link is
// kept beside it, from which the name can be made again.
class SocketFile {
 public:
  // `path` is absolute. The file's identity is in `published` for as long as this lasts.
  SocketFile(const std::filesystem::path& path, FileIdentity& published);
  SocketFile(const SocketFile&) = delete;
  ~SocketFile();

  // Gives the socket this name too, as when it is inside each release's folder. False if it cannot.
  bool add_name(const std::filesystem::path& path);
  // Puts back the names that have been removed.
  void restore();

 private:
  std::filesystem::path spare_;
  std::set<std::filesystem::path> names_;
  FileIdentity& identity_;
};

}  // namespace gyre::serve
