#include "io/files/watch.h"

#include <fcntl.h>
#include <sys/inotify.h>
#include <sys/stat.h>

#include "io/files/call.h"
#include "io/files/directory.h"
#include "io/files/names.h"

namespace gyre::io::files {
namespace {

// A tree changes while it is walked, and parts of it may be private.
bool is_out_of_reach(const Error& error) {
  return error.number == UV_ENOENT || error.number == UV_ENOTDIR || error.number == UV_EACCES;
}

// Whether it was made, or only changed, at or after `since`. Nothing if neither.
std::optional<bool> is_new(const Path& path, time_t since) {
  struct statx status{};
  if (statx(AT_FDCWD, path.c_str(), AT_SYMLINK_NOFOLLOW, STATX_CTIME | STATX_BTIME, &status) != 0)
    return true;
  if (status.stx_ctime.tv_sec < since) return std::nullopt;
  return (status.stx_mask & STATX_BTIME) && status.stx_btime.tv_sec >= since;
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
  // Directories are opened by path later, whatever the working directory is by then.
  const Path given = root_;
  root_ = realpath(root_).value_or(root_);
  const std::string& named = (recursive_ ? root_ : given).bytes;
  root_name_ = named.substr(named.rfind('/') + 1);
  if (recursive_) GYRE_TRY(add_below({}));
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
  keep(directory, token);
  return {};
}

void Watch::keep(const Path& path, Notifier::Token token) {
  const auto [known, is_new] = tokens_.emplace((path / "").bytes, token);
  if (!is_new) notifier_->unsubscribe(std::exchange(known->second, token));
}

void Watch::add_if_linked_file(const Path& path) {
  const Path link = root_ / path.bytes;
  struct stat status{};
  if (::lstat(link.c_str(), &status) != 0 || !S_ISLNK(status.st_mode)) return;
  if (::stat(link.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return;
  const auto token = notifier_->subscribe(link, 0, [this, path](uint32_t mask, std::string_view) {
    if (mask & IN_Q_OVERFLOW) return;
    // A save by rename leaves the link leading to a new file.
    if (!(mask & IN_MODIFY)) add_if_linked_file(path);
    listener_(Change{false, path.bytes});
  });
  if (token) keep(path, *token);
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
      if (entry.type == UV_DIRENT_LINK && recursive_) add_if_linked_file(path);
      if (entry.type != UV_DIRENT_DIR || !recursive_) continue;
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

void Watch::catch_up() {
  const time_t since = notifier_->complete_until();
  // Directories may have come, gone or moved. The old watches go last, to leave no gap.
  auto old = std::exchange(tokens_, {});
  tokens_.insert(old.extract(old.begin()));
  const Result<std::vector<Path>> found = add_below({});
  for (const auto& [directory, token] : old) notifier_->unsubscribe(token);

  const Lifetime::Watch self(lifetime_);
  if (!found) return listener_(Failure(found.error()));
  // The names of what was removed are lost, but the directory that held it has changed.
  if (const auto renamed = is_new(root_, since)) listener_(Change{*renamed, root_name_});
  for (const Path& path : *found) {
    if (self.ended()) return;
    if (const auto renamed = is_new(root_ / path.bytes, since))
      listener_(Change{*renamed, path.bytes});
  }
}

void Watch::on_event(const Path& directory, uint32_t mask, std::string_view name) {
  if (mask & IN_Q_OVERFLOW) {
    if (directory.bytes.empty()) catch_up();
    return;
  }
  const bool renamed = (mask & (IN_ATTRIB | IN_MODIFY)) == 0;
  if (name.empty()) {
    // A subdirectory's own events also come from its parent.
    if (directory.bytes.empty()) listener_(Change{renamed, root_name_});
    return;
  }

  const Path path = directory / name;
  // A new directory can be filled before its watch starts, so what it holds is news too.
  Result<std::vector<Path>> inside;
  const bool replaces_file = (mask & (IN_MOVED_TO | IN_ISDIR)) == IN_MOVED_TO;
  if (recursive_ && (replaces_file || (mask & (IN_DELETE | IN_MOVED_FROM)))) remove_tree(path);
  if (recursive_ && (mask & (IN_CREATE | IN_MOVED_TO))) {
    if (mask & IN_ISDIR) {
      inside = add(path).and_then([&] { return add_below(path); });
    } else {
      add_if_linked_file(path);
    }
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
