#pragma once

#include <map>

#include "io/files/notifier.h"
#include "io/timer.h"
#include "modules/load_report.h"

namespace gyre::watch {

// A save or a build is many events, and is taken to be over after this long without one.
constexpr uint64_t kSettleMs = 100;

void warn_of_unwatched(const Error& error);

// Says when one of many files has a new version. It watches their folders and takes each event only
// as a reason to compare stamps, so a file may be replaced by a rename, or not exist yet, and so
// may its folder. Removal alone is no change: tools load temporary modules and delete them.
class FileSet {
 public:
  // Gets one of the paths that changed. It may destroy the set.
  using Listener = std::function<void(const std::string&)>;

  FileSet(io::Loop& loop, std::shared_ptr<io::files::Notifier> notifier, Listener listener);
  FileSet(const FileSet&) = delete;
  ~FileSet();

  // `path` is absolute and normal, and `stamp` is the version that is in use.
  void add(const std::string& path, modules::Stamp stamp);

 private:
  using Folders = std::map<std::string, io::files::Notifier::Token>;

  void watch_nearest_folder(std::string_view path);
  void unwatch(const Folders& folders);
  bool is_or_holds_member(const std::string& path) const;
  void compare();

  std::shared_ptr<io::files::Notifier> notifier_;
  Listener listener_;
  std::map<std::string, modules::Stamp> files_;
  Folders folders_;
  bool complained_ = false;
  io::Timer settled_;
};

}  // namespace gyre::watch
