// Watching files for changes.

#include "io/files/watch.h"

#include "bindings/fs/results.h"
#include "runtime/realm.h"

namespace gyre::bindings {
namespace {

using io::files::Notifier, io::files::Watch;

using Listener = runtime::CallbackOf<runtime::ErrorOrNull, bool, TextOrBytes>;

class WatchHandle final : public runtime::Resource {
 public:
  WatchHandle(runtime::Realm& realm, std::shared_ptr<Notifier> notifier, Path path, bool recursive,
              bool as_text, Listener listener)
      : realm_(realm),
        as_text_(as_text),
        listener_(std::move(listener)),
        watch_(std::move(notifier), std::move(path), recursive,
               [this](const Result<Watch::Change>& change) { report(change); }) {}

  Result<void> start() { return watch_.start(); }
  void set_referenced(bool referenced) override { watch_.set_referenced(referenced); }
  std::string_view kind() const override { return "FSEventWrap"; }

 private:
  void report(const Result<Watch::Change>& change) {
    if (change) {
      realm_.enter(listener_, nullptr, change->renamed,
                   TextOrBytes{ByteBuffer(as_bytes(change->name)), as_text_});
    } else {
      realm_.enter(listener_, change.error());
    }
  }

  runtime::Realm& realm_;
  bool as_text_;
  Listener listener_;
  Watch watch_;
};

Result<std::unique_ptr<WatchHandle>> watch(runtime::Realm& realm, const Path& path, bool recursive,
                                           bool as_text, Listener listener) {
  // It is kept, since closing an inotify instance blocks for milliseconds.
  auto& notifier = realm.state<std::shared_ptr<Notifier>>();
  if (!notifier) notifier = GYRE_TRY(Notifier::create(realm.loop().poller()));
  auto handle =
      std::make_unique<WatchHandle>(realm, notifier, path, recursive, as_text, std::move(listener));
  GYRE_TRY(handle->start());
  return handle;
}

constexpr engine::Export kExports[] = {
    engine::function<watch>("watch(path, recursive, asText, listener(error, renamed, name))"),
};
const engine::Binding kBinding("fs-watch", kExports);

}  // namespace
}  // namespace gyre::bindings
