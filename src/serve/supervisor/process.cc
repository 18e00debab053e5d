#include "serve/supervisor/process.h"

#include <format>

#include "io/error.h"
#include "io/process/allowance.h"
#include "serve/channel.h"
#include "serve/supervisor/executable.h"

namespace gyre::serve {
namespace {

// These variables name descriptors that a loop does not inherit (a parent's IPC channel, and the
// service manager's sockets), or are set for each loop.
constexpr std::string_view kSupervisorsOwn[] = {
    "NODE_CHANNEL_", "LISTEN_PID=",     "LISTEN_PIDFDID=",
    "LISTEN_FDS=",   "LISTEN_FDNAMES=", "NODE_APP_INSTANCE="};

io::Command command_for(const std::filesystem::path& executable, const LoopProcess::Plan& plan,
                        size_t record, std::vector<int> stdio) {
  io::Command command{
      .file = {executable},
      .stdio = std::move(stdio),
      // So that a terminal's signals go to the supervisor alone, and its children are one group.
      .detached = true,
  };
  if (const auto directory = plan.release.directory(); !directory.empty()) {
    command.directory = Path{directory};
  }
  for (std::string& each : plan.release.arguments()) command.arguments.push_back({std::move(each)});
  std::vector<Path>& environment = command.environment.emplace();
  for (const std::string& variable : plan.program.environment) {
    const auto sets = [&](std::string_view start) { return variable.starts_with(start); };
    if (std::ranges::none_of(kSupervisorsOwn, sets)) environment.push_back({variable});
  }
  environment.push_back({std::format("NODE_APP_INSTANCE={}", plan.loop)});
  environment.push_back({std::format("{}={} {} {}", kLoopVariable, record, plan.loops,
                                     io::allowed_memory() / plan.loops)});
  return command;
}

}  // namespace

LoopProcess::LoopProcess(io::Poller& poller, ProcessRecord& record, Plan& plan, Listener& listener)
    : id_(plan.id),
      generation_(plan.generation),
      first_directory_(plan.release.directory()),
      record_(record),
      output_(std::move(plan.output)),
      listener_(listener),
      messages_(poller, [this] {
        if (!read_message()) messages_.stop();
      }) {}

LoopProcess::~LoopProcess() {
  record_.vacate();
  for (auto& [id, answered] : questions_) answered(fail("", "the loop ended before it answered"));
}

Result<std::unique_ptr<LoopProcess>> LoopProcess::start(io::Poller& poller, LoopTable& table,
                                                        Plan plan, Listener& listener) {
  const auto executable = GYRE_TRY(executable_for_loop(plan.release.directory()));
  ProcessRecord* record = table.occupy(plan.loop);
  if (!record) return fail("", "too many old loops are still draining");
  record->generation = plan.generation;
  std::unique_ptr<LoopProcess> self(new LoopProcess(poller, *record, plan, listener));
  Fd far_control;
  Fd far_orders;
  std::tie(self->control_, far_control) = GYRE_TRY(open_channel());
  std::tie(self->orders_, far_orders) = GYRE_TRY(open_channel());
  if (const int status = self->messages_.start(self->control_.get())) {
    return io::system_error(status, "epoll_ctl");
  }

  static_assert(kControlFd == 3 && kTableFd == 4 && kOrdersFd == 5);
  const auto [out, errors] = self->output_->descriptors();
  io::Pipes pipes;
  auto child = io::Child::start(
      command_for(executable, plan, record - table.processes().data(),
                  {STDIN_FILENO, out, errors, far_control.get(), table.fd(), far_orders.get()}),
      pipes);
  if (!child) return io::system_error(child.error(), "spawn");
  record->pid = child->pid();
  self->output_->on_started(child->pid());
  self->child_.emplace(poller, *std::move(child), [&process = *self](io::Ending ending) {
    while (process.read_message()) continue;
    process.listener_.on_end(process, ending);
  });
  if (const int status = self->child_->start()) return io::system_error(status, "epoll_ctl");
  return self;
}

bool LoopProcess::read_message() {
  LoopMessage message;
  std::vector<Fd> carried;
  if (!receive_bytes(control_.get(), bytes_of(message), carried, MSG_DONTWAIT)) return false;
  carried.resize(2);
  if (const auto* answer = std::get_if<Answer>(&message)) {
    if (auto asked = questions_.extract(answer->id)) asked.mapped()(read_parcel(carried.front()));
  } else {
    listener_.on_message(*this, message, carried);
  }
  return true;
}

std::filesystem::path LoopProcess::directory() const {
  std::error_code failure;
  auto now = std::filesystem::read_symlink(std::format("/proc/{}/cwd", pid()), failure);
  return failure ? first_directory_ : now;
}

void LoopProcess::grant(PortGrant answer, std::span<const int> descriptors) {
  if (send_bytes(control_.get(), bytes_of(answer), descriptors, MSG_DONTWAIT)) return;
  // The loop blocks until it has an answer, so send it the error.
  answer.port = -errno;
  send_bytes(control_.get(), bytes_of(answer), {}, MSG_DONTWAIT);
}

bool LoopProcess::send(Order order, std::span<const int> descriptors) {
  return send_bytes(orders_.get(), bytes_of(order), descriptors, MSG_DONTWAIT);
}

void LoopProcess::ask(std::string_view question, Controls::Answered answered) {
  const Fd parcel = make_parcel(question);
  if (!parcel || !send(Question{++last_question_}, std::array{parcel.get()})) {
    return answered(io::system_error(errno, "sendmsg"));
  }
  questions_.emplace(last_question_, std::move(answered));
}

void LoopProcess::kill(int signal) { child_->child().kill(signal); }

// The kernel gives the number to no other process while the group has a member.
void LoopProcess::kill_children() const { ::kill(-pid(), SIGKILL); }

}  // namespace gyre::serve
