// Starting other programs.

#include "io/process/run.h"
#include "runtime/realm.h"
#include "runtime/threads/descriptors.h"

namespace gyre {

template <>
constexpr auto engine::kFields<io::Command> = std::tuple{
    field("file: string", &io::Command::file),
    // With argv[0].
    field("args: string[]", &io::Command::arguments),
    // "NAME=value". By default, the process's own environment.
    field("envPairs: string[]", &io::Command::environment),
    field("cwd: string", &io::Command::directory),
    field("stdio", &io::Command::stdio),
    field("detached", &io::Command::detached),
    field("uid", &io::Command::user),
    field("gid", &io::Command::group),
};

namespace bindings {
namespace {

enum class Slot { kIgnore = io::Command::kIgnore, kPipe = io::Command::kPipe };

using OnEnd = runtime::CallbackOf<int, int>;

class ChildHandle final : public runtime::Resource {
 public:
  ChildHandle(runtime::Realm& realm, io::Child child, OnEnd on_end)
      : on_end_(std::move(on_end)),
        watch_(realm.loop().poller(), std::move(child), [this, &realm](io::Ending ending) {
          realm.enter(on_end_, ending.status, ending.signal);
        }) {}

  int start() { return watch_.start(); }
  int kill(int signal) const { return watch_.child().kill(signal); }
  void set_referenced(bool referenced) override { watch_.set_referenced(referenced); }
  std::string_view kind() const override { return "ProcessWrap"; }

 private:
  OnEnd on_end_;
  io::ChildWatch watch_;
};

auto spawn(runtime::Realm& realm, const io::Command& command, OnEnd on_end) {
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
    // In `stdio`, in place of a descriptor to share.
    engine::enumeration<Slot, Slot::kIgnore, Slot::kPipe>("Slot"),
    engine::type<io::Command>("Command"),
    // On failure the id is a negative errno. The caller owns the descriptors, failure or not: one
    // for each slot that is a pipe, and -1 for the others. There are none if the pipes could not be
    // made.
    engine::function<spawn>(
        "spawn(command, onEnd(status, signal)) -> [id: ResourceId, pid, descriptors]"),
    // Returns 0 or a negative errno.
    engine::function<&ChildHandle::kill>("kill(id, signal)"),
    // Blocks until the command has ended. A limit of 0 is none. The pid is 0 if it did not start.
    engine::function<run>("run(command, input, timeoutMs, mostOutputBytes, killSignal) -> [errno, "
                          "pid, status, signal, output]"),
};
const engine::Binding kBinding("child", kExports);

}  // namespace
}  // namespace bindings
}  // namespace gyre
