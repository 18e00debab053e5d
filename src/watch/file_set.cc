#include "watch/file_set.h"

#include <sys/inotify.h>

#include <filesystem>

#include "modules/paths.h"
#include "serve/log.h"

namespace gyre::watch {

using modules::Stamp;

void warn_of_unwatched(const Error& error) {
  serve::log("--watch will miss some changes: " + error.message);
}

FileSet::FileSet(io::Loop& loop, std::shared_ptr<io::files::Notifier> notifier, Listener listener)
    : notifier_(std::move(notifier)),
      listener_(std::move(listener)),
      settled_(loop, [this] { compare(); }) {}

FileSet::~FileSet() { unwatch(folders_); }

void FileSet::add(const std::string& path, Stamp stamp) {
  if (!files_.try_emplace(path, stamp).second) return;
  watch_nearest_folder(path);
  if (Stamp::of(path) != stamp) settled_.start(kSettleMs);

  std::error_code error;
  if (!std::filesystem::is_symlink(path, error)) return;
  const std::string target = std::filesystem::canonical(path, error);
  if (!error) add(target, stamp);
}

void FileSet::watch_nearest_folder(std::string_view path) {
  const std::string folder(modules::parent_of(path));
  if (folders_.contains(folder)) return;
  const auto on_event = [this, folder](uint32_t mask, std::string_view name) {
    if ((mask & IN_Q_OVERFLOW) || is_or_holds_member(modules::join_path(folder, name)))
      settled_.start(kSettleMs);
  };
  const auto token = notifier_->subscribe({folder}, IN_ONLYDIR, on_event);
  if (token) {
    folders_.emplace(folder, *token);
  } else if (token.error().code == "ENOENT" || token.error().code == "ENOTDIR") {
    watch_nearest_folder(folder);
  } else if (!std::exchange(complained_, true)) {
    warn_of_unwatched(token.error());
  }
}

void FileSet::unwatch(const Folders& folders) {
  for (const auto& [folder, token] : folders) notifier_->unsubscribe(token);
}

bool FileSet::is_or_holds_member(const std::string& path) const {
  const std::string prefix = path + '/';
  const auto inside = files_.lower_bound(prefix);
  return files_.contains(path) || (inside != files_.end() && inside->first.starts_with(prefix));
}

void FileSet::compare() {
  // Folders may have come, gone or been replaced. The old watches go last, to leave no gap.
  const Folders old = std::exchange(folders_, {});
  std::optional<std::string> changed;
  for (auto& [path, known] : files_) {
    watch_nearest_folder(path);
    const Stamp now = Stamp::of(path);
    if (std::exchange(known, now) != now && now != Stamp()) changed = path;
  }
  unwatch(old);
  if (changed) listener_(*changed);
}

}  // namespace gyre::watch
