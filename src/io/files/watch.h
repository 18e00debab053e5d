#pragma once

#include <vector>

#include "base/lifetime.h"
#include "io/files/notifier.h"

namespace gyre::io::files {

// Reports changes to a file, to a directory's entries, or to a whole tree. Below the root it
// follows symbolic links only to files.
class Watch {
 public:
  struct Change {
    bool renamed;      // It appeared or disappeared. Otherwise its contents or metadata changed.
    std::string name;  // Relative to the root.
  };
  // May destroy the watch.
  using Listener = std::function<void(Result<Change>)>;

  Watch(std::shared_ptr<Notifier> notifier, Path root, bool recursive, Listener listener);
  Watch(const Watch&) = delete;
  ~Watch();

  Result<void> start();
  void set_referenced(bool referenced);

 private:
  Result<void> add(const Path& directory);
  void add_if_linked_file(const Path& path);
  void keep(const Path& path, Notifier::Token token);
  // Lists what is in a watched directory. If recursive, it watches and lists those below it too.
  Result<std::vector<Path>> add_below(const Path& directory);
  void remove_tree(const Path& directory);
  // After the kernel's queue overflowed: reports what has changed, by the files' times.
  void catch_up();
  void on_event(const Path& directory, uint32_t mask, std::string_view name);

  std::shared_ptr<Notifier> notifier_;
  Path root_;
  std::string root_name_;
  bool recursive_;
  bool referenced_ = false;
  Listener listener_;
  std::map<std::string, Notifier::Token> tokens_;  // By relative path, which ends in a slash.
  Lifetime lifetime_;
};

}  // namespace gyre::io::files
