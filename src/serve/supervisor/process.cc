#include "serve/supervisor/process.h"

#include <format>

#include "io/error.h"
#include "serve/channel.h"

namespace gyre::serve {
namespace {

// These variables name descriptors that a loop does not inherit: a parent's IPC channel, and the
// service manager's sockets.
constexpr std::string_view kSupervisorsOwn[] = {
    "NODE_CHANNEL_", "LISTEN_PID=", "LISTEN_PIDFDID=", "LISTEN_FDS=", "LISTEN_FDNAMES="};

io::Command command_for(const Program& program, const LoopTable& table, size_t record,
                        int control) {
  static_assert(kControlFd == 3 && kTableFd == 4);
  io::Command command{
      // Not the file by its name, which a deployment may have replaced with another version.
      .file = {"/proc/self/exe"},
      .stdio = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, control, table.fd()},
      // So that a terminal's signals go to the supervisor alone.
      .detached = true,
  };
  for (const std::string& argument : program.arguments) command.arguments.push_back({argument});
  std::vector<Path>& environment = command.environment.emplace();
  for (const std::string& variable : program.environment) {
    const auto sets = [&](std::string_view start) { return variable.starts_with(start); };
    if (std::ranges::none_of(kSupervisorsOwn, sets)) environment.push_back({variable});
  }
  environment.push_back({std::format("{}={} {}", kLoopVariable, record, table.loops().size())});
  return command;
}

}  // namespace

LoopProcess::LoopProcess(io::Poller& poller, ProcessRecord& record, Fd control, Listener& listener)
    : record_(record), control_(std::move(control)), listener_(listener), messages_(poller, [this] {
        if (!read_message()) messages_.stop();
      }) {}

Result<std::unique_ptr<LoopProcess>> LoopProcess::start(io::Poller& poller, const Program& program,
                                                        LoopTable& table, int loop,
                                                        Listener& listener) {
  const std::span<ProcessRecord> processes = table.processes();
  const auto record = std::ranges::find_if(
      processes, [](const ProcessRecord& each) { return each.phase() == Phase::kVacant; });
  if (record == processes.end()) return fail("", "too many old loops are still draining");
  auto [near, far] = GYRE_TRY(open_channel());
  std::construct_at(&*record);
  record->loop = loop;
  record->occupy();
  std::unique_ptr<LoopProcess> self(new LoopProcess(poller, *record, std::move(near), listener));
  if (const int status = self->messages_.start(self->control_.get())) {
    return io::system_error(status, "epoll_ctl");
  }

  io::Pipes pipes;
  auto child =
      io::Child::start(command_for(program, table, record - processes.begin(), far.get()), pipes);
  if (!child) return io::system_error(child.error(), "spawn");
  record->pid = child->pid();
  self->child_.emplace(poller, *std::move(child), [&process = *self](io::Ending ending) {
    while (process.read_message()) continue;
    process.listener_.on_end(process, ending);
  });
  if (const int status = self->child_->start()) return io::system_error(status, "epoll_ctl");
  return self;
}

bool LoopProcess::read_message() {
  LoopMessage message;
  std::vector<Fd> ignored;
  if (!receive_bytes(control_.get(), bytes_of(message), ignored, MSG_DONTWAIT)) return false;
  listener_.on_message(*this, message);
  return true;
}

std::string LoopProcess::name() const { return std::format("loop {} (pid {})", loop(), pid()); }

void LoopProcess::grant(PortGrant answer, std::span<const int> descriptors) {
  if (send_bytes(control_.get(), bytes_of(answer), descriptors, MSG_DONTWAIT)) return;
  // The loop blocks until it has an answer, so send it the error.
  answer.port = -errno;
  send_bytes(control_.get(), bytes_of(answer), {}, MSG_DONTWAIT);
}

void LoopProcess::dismiss(Phase how, Millis deadline) {
  if (!record_.begin_leaving(how) && how == Phase::kDraining) record_.drain_instead_of_retiring();
  deadline_ = deadline_.value_or(deadline);
}

void LoopProcess::kill(int signal) { child_->child().kill(signal); }

}  // namespace gyre::serve
