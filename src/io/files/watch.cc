#include "io/files/watch.h"

#include <sys/inotify.h>

#include "io/files/call.h"
#include "io/files/directory.h"
#include "io/files/names.h"

namespace gyre::io::files {
namespace {

// A tree changes while it is walked, and parts of it may be private.
bool is_out_of_reach(const Error& error) {
  return error.number == UV_ENOENT || error.number == UV_ENOTDIR || error.number == UV_EACCES;
}

}  // namespace

Watch::Watch(std::shared_ptr<Notifier> notifier, Path root, bool recursive, Listener listener)
    : notifier_(std::move(notifier)),
      root_(std::move(root)),
      recursive_(recursive),
      listener_(std::move(listener)) {}

Watch::~Watch() {
  set_referenced(false);
  remove_tree({});
}

Result<void> Watch::start() {
  GYRE_TRY(add({}));
  set_referenced(true);
  if (!recursive_) return {};
  // New directories are opened by path, whatever the working directory is by then.
  root_ = GYRE_TRY(realpath(root_));
  GYRE_TRY(add_below({}));
  return {};
}

void Watch::set_referenced(bool referenced) {
  if (std::exchange(referenced_, referenced) != referenced)
    notifier_->add_references(referenced ? 1 : -1);
}

Result<void> Watch::add(const Path& directory) {
  const bool is_root = directory.bytes.empty();
  const Notifier::Token token = GYRE_TRY(notifier_->subscribe(
      is_root ? root_ : root_ / directory.bytes, is_root ? 0 : IN_ONLYDIR | IN_DONT_FOLLOW,
      [this, directory](uint32_t mask, std::string_view name) {
        on_event(directory, mask, name);
      }));
  const auto [known, is_new] = tokens_.emplace((directory / "").bytes, token);
  if (!is_new) notifier_->unsubscribe(std::exchange(known->second, token));
  return {};
}

Result<std::vector<Path>> Watch::add_below(const Path& directory) {
  std::vector<Path> found;
  for (std::deque<Path> waiting{directory}; !waiting.empty(); waiting.pop_front()) {
    const Path& current = waiting.front();
    const auto entries =
        Directory::open(root_ / current.bytes, "watch").and_then([](Directory opened) {
          return opened.sorted_entries();
        });
    if (!entries && is_out_of_reach(entries.error())) continue;
    for (const Entry& entry : GYRE_TRY(entries)) {
      const Path& path = found.emplace_back(current / entry.name);
      if (entry.type != UV_DIRENT_DIR) continue;
      if (const Result<void> added = add(path)) {
        waiting.push_back(path);
      } else if (!is_out_of_reach(added.error())) {
        return Failure(added.error());
      }
    }
  }
  return found;
}

void Watch::remove_tree(const Path& directory) {
  const std::string prefix = (directory / "").bytes;
  auto entry = tokens_.lower_bound(prefix);
  for (; entry != tokens_.end() && entry->first.starts_with(prefix); entry = tokens_.erase(entry)) {
    notifier_->unsubscribe(entry->second);
  }
}

void Watch::on_event(const Path& directory, uint32_t mask, std::string_view name) {
  const bool renamed = (mask & (IN_ATTRIB | IN_MODIFY)) == 0;
  if (name.empty()) {
    // A subdirectory's own events also come from its parent.
    if (directory.bytes.empty())
      listener_(Change{renamed, root_.bytes.substr(root_.bytes.rfind('/') + 1)});
    return;
  }

  const Path path = directory / name;
  // A new directory can be filled before its watch starts, so what it holds is news too.
  Result<std::vector<Path>> inside;
  if (recursive_ && (mask & IN_ISDIR)) {
    if (mask & (IN_DELETE | IN_MOVED_FROM)) remove_tree(path);
    if (mask & (IN_CREATE | IN_MOVED_TO))
      inside = add(path).and_then([&] { return add_below(path); });
  }

  const Lifetime::Watch self(lifetime_);
  listener_(Change{renamed, path.bytes});
  if (!inside) {
    if (!self.ended() && !is_out_of_reach(inside.error())) listener_(Failure(inside.error()));
    return;
  }
  for (const Path& found : *inside) {
    if (!self.ended()) listener_(Change{true, found.bytes});
  }
}

}  // namespace gyre::io::files
