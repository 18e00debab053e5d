// Starting other programs.

#include "io/process/run.h"
#include "runtime/realm.h"
#include "runtime/threads/descriptors.h"

namespace gyre {

template <>
constexpr auto engine::kFields<io::Command> = std::tuple{
    field("file", &io::Command::file),
    field("args", &io::Command::arguments),
    field("envPairs", &io::Command::environment),
    field("cwd", &io::Command::directory),
    field("stdio", &io::Command::stdio),
    field("detached", &io::Command::detached),
    field("uid", &io::Command::user),
    field("gid", &io::Command::group),
};

namespace bindings {
namespace {

class ChildHandle final : public runtime::Resource {
 public:
  ChildHandle(runtime::Realm& realm, io::Child child, runtime::Callback on_end)
      : on_end_(std::move(on_end)),
        watch_(realm.loop().poller(), std::move(child), [this, &realm](io::Ending ending) {
          realm.enter(on_end_, ending.status, ending.signal);
        }) {}

  int start() { return watch_.start(); }
  int kill(int signal) const { return watch_.child().kill(signal); }
  void set_referenced(bool referenced) override { watch_.set_referenced(referenced); }
  std::string_view kind() const override { return "ProcessWrap"; }

 private:
  runtime::Callback on_end_;
  io::ChildWatch watch_;
};

auto spawn(runtime::Realm& realm, const io::Command& command, runtime::Callback on_end) {
  io::Pipes pipes;
  std::expected<io::Child, int> child = io::Child::start(command, pipes);
  std::vector<runtime::OpenedFd> descriptors;
  for (Fd& pipe : pipes) descriptors.push_back({std::move(pipe)});
  if (!child) return std::tuple(child.error(), 0, std::move(descriptors));

  const pid_t pid = child->pid();
  auto handle = std::make_unique<ChildHandle>(realm, *std::move(child), std::move(on_end));
  if (const int status = handle->start()) return std::tuple(status, 0, std::move(descriptors));
  return std::tuple(realm.resources().add(std::move(handle)), pid, std::move(descriptors));
}

auto run(const io::Command& command, std::optional<Bytes> input, uint64_t timeout_ms,
         uint64_t most_output_bytes, int kill_signal) {
  io::RunOutcome outcome = io::run_to_end(command, input.value_or(Bytes()),
                                          {timeout_ms, most_output_bytes, kill_signal});
  return std::tuple(outcome.error, outcome.pid, outcome.ending.status, outcome.ending.signal,
                    std::move(outcome.output));
}

constexpr engine::Export kExports[] = {
    engine::function<spawn>("spawn"),
    engine::function<&ChildHandle::kill>("kill"),
    engine::function<run>("run"),
};
const engine::Binding kBinding("child", kExports);

}  // namespace
}  // namespace bindings
}  // namespace gyre
