// Watches the files that child processes load, for the test runner.

#include "runtime/realm.h"
#include "watch/file_set.h"
#include "watch/load_pipe.h"

namespace gyre::bindings {
namespace {

using io::files::Notifier;

class LoadWatch final : public runtime::Resource {
 public:
  LoadWatch(runtime::Realm& realm, std::shared_ptr<Notifier> notifier,
            runtime::CallbackOf<> listener, std::optional<std::string> ignored)
      : listener_(std::move(listener)),
        files_(realm.loop(), std::move(notifier),
               [this, &realm](const std::string&) { realm.enter(listener_); }),
        pipe_(realm.loop().poller(),
              [this, ignored = std::move(ignored)](const modules::LoadReport& report) {
                if (ignored && report.path.starts_with(*ignored)) return;
                files_.add(report.path, report.stamp);
              }) {}

  watch::LoadPipe& pipe() { return pipe_; }

 private:
  runtime::CallbackOf<> listener_;
  watch::FileSet files_;
  watch::LoadPipe pipe_;
};

Result<std::unique_ptr<LoadWatch>> watch_loads(runtime::Realm& realm,
                                               runtime::CallbackOf<> listener,
                                               std::optional<std::string> ignored) {
  auto& notifier = realm.state<std::shared_ptr<Notifier>>();
  if (!notifier) notifier = GYRE_TRY(Notifier::create(realm.loop().poller()));
  auto watch =
      std::make_unique<LoadWatch>(realm, notifier, std::move(listener), std::move(ignored));
  GYRE_TRY(watch->pipe().open());
  return watch;
}

std::pair<std::string_view, std::string> variable(LoadWatch& watch) {
  return {modules::kWatcherVariable, watch.pipe().address()};
}

constexpr engine::Export kExports[] = {
    // The resource does not keep the program running. It ignores paths that start with `ignored`,
    // if given.
    engine::function<watch_loads>("watchLoads(onChange(), ignored?)"),
    // The name and value of the environment variable with which a child tells that resource what it
    // loads.
    engine::function<variable>("variable(id)"),
};
const engine::Binding kBinding("load-watch", kExports);

}  // namespace
}  // namespace gyre::bindings
