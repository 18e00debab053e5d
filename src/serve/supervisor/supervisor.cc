// Joins the Lifecycle and the Recycler, which decide, to real processes, sockets, signals and time.

#include "serve/supervisor/supervisor.h"

#include <csignal>
#include <cstring>
#include <format>
#include <set>

#include "io/error.h"
#include "io/process/allowance.h"
#include "io/process/signals.h"
#include "serve/channel.h"
#include "serve/log.h"
#include "serve/process_memory.h"
#include "serve/supervisor/lifecycle.h"
#include "serve/supervisor/notify.h"
#include "serve/supervisor/ports.h"
#include "serve/supervisor/process.h"
#include "serve/supervisor/recycler.h"
#include "serve/topics.h"

namespace gyre::serve {
namespace {

constexpr Millis kHurriedTick = 10;
constexpr Millis kTick = 100;
// After a longer gap, the whole container was frozen, and the loops could not run either.
constexpr Millis kLongestTick = 500;

std::string describe(io::Ending ending) {
  if (ending.signal == 0) return std::format("exited with status {}", ending.status);
  return std::format("was killed by signal {} ({})", ending.signal, strsignal(ending.signal));
}

class Supervisor final : Controls, Lifecycle::World, Recycler::World, LoopProcess::Listener {
 public:
  Supervisor(const Settings& settings, const Program& program, io::Loop& event_loop,
             LoopTable& table)
      : settings_(settings),
        program_(program),
        event_loop_(event_loop),
        table_(table),
        ports_(table),
        lifecycle_(settings, *this),
        recycler_(static_cast<double>(settings.recycle_memory),
                  static_cast<double>(io::allowed_memory()), *this) {}

  Result<int> run();

 private:
  using Process = Lifecycle::Process;

  // Controls
  void reload(Done done) override { lifecycle_.reload(std::move(done)); }
  void scale(int loops, Done done) override { lifecycle_.scale(loops, std::move(done)); }
  void restart(int loop, Done done) override { lifecycle_.replace(loop, std::move(done)); }
  std::vector<ProcessStatus> processes() const override;
  void ask(int pid, std::string_view question, Answered answered) override;

  // Lifecycle::World
  Result<void> launch(const Process& process, int loops) override;
  void publish(const Process& process) override;
  void kill(const Process& process) override { real(process).kill(); }
  void on_loop_count(int loops) override { table_.set_loop_count(loops); }
  void on_restart(int loop) override { table_.loop(loop).restarts++; }
  void on_reload(bool succeeded) override {
    (succeeded ? table_.totals().reloads : table_.totals().failed_reloads)++;
  }
  void on_started() override { notify_manager("READY=1"); }
  void on_stopping() override;
  bool has_waiting_clients() override { return ports_.has_waiting_clients(); }
  void report(std::string_view event, const std::string& text, const Process* about) override {
    log(text, about ? Event{event, about->loop, real(*about).pid()} : Event{event});
  }
  std::string name_process(const Process& process) override {
    return std::format("loop {} (pid {})", process.loop, real(process).pid());
  }
  std::string name_port(int port) override { return printable(ports_.name(port)); }

  // Recycler::World
  void collect(int id) override;
  void shrink(int id) override;
  bool may_replace() override { return lifecycle_.is_free(); }
  void replace(int id, const std::string& text) override;
  void cut_short(int id, const std::string& text) override;
  void warn(int id, const std::string& text) override { report_on(id, "recycle-failed", text); }

  // LoopProcess::Listener
  void on_message(LoopProcess& process, const LoopMessage& message, std::span<Fd> carried) override;
  void on_end(LoopProcess& process, io::Ending ending) override;

  LoopProcess& real(const Process& process) const { return *processes_.at(process.id); }
  void catch_up();
  void review_memory();
  void report_on(int id, std::string_view event, const std::string& text);
  void tend_ports();
  Result<void> make_queues(size_t loops);
  void grant_port(LoopProcess& process, const PortRequest& request);
  void signal_all(int number);
  void pass_on(int number);
  void send_owed_signals();

  const Settings& settings_;
  const Program& program_;
  const std::filesystem::path directory_ = logical_directory();
  io::Loop& event_loop_;
  LoopTable& table_;
  SharedPorts ports_;
  std::unique_ptr<Companion> companion_;
  std::map<int, Release> releases_;                        // By generation.
  std::map<int, std::unique_ptr<LoopProcess>> processes_;  // By the Lifecycle's id.
  std::set<std::pair<int, int>> owed_signals_;             // That id, and a signal.
  Lifecycle lifecycle_;
  Recycler recycler_;
  Millis time_ = now();
  Millis next_review_ = 0;
  bool is_stopping_ = false;
};

Result<int> Supervisor::run() {
  companion_ = GYRE_TRY(make_companion(settings_, event_loop_, table_, *this));
  bool was_asked_to_stop = false;
  const auto stop = [&] {
    was_asked_to_stop = true;
    catch_up();
    lifecycle_.stop();
  };
  io::SignalListener terminate(event_loop_, stop);
  io::SignalListener interrupt(event_loop_, [&] {
    if (!was_asked_to_stop) return stop();
    signal_all(SIGKILL);
  });
  io::SignalListener hang_up(event_loop_, [this] { lifecycle_.reload(nullptr); });
  io::SignalListener first_user(event_loop_, [this] { pass_on(SIGUSR1); });
  io::SignalListener second_user(event_loop_, [this] { pass_on(SIGUSR2); });
  for (const int status : {terminate.start(SIGTERM), hang_up.start(SIGHUP), interrupt.start(SIGINT),
                           first_user.start(SIGUSR1), second_user.start(SIGUSR2)}) {
    if (status < 0) return io::system_error(status, "uv_signal_start");
  }
  while (true) {
    catch_up();
    review_memory();
    lifecycle_.decide();
    if (const std::optional<int> status = lifecycle_.outcome()) return *status;
    tend_ports();
    send_owed_signals();
    const bool is_hurried = lifecycle_.is_changing() || is_stopping_ || ports_.is_holding();
    event_loop_.poll(is_hurried ? kHurriedTick : kTick);
  }
}

// Tells the Lifecycle what comes with no message.
void Supervisor::catch_up() {
  const Millis time = now();
  lifecycle_.pass_time(std::min(time - std::exchange(time_, time), kLongestTick));
  for (const auto& [id, process] : processes_) {
    lifecycle_.on_paused(id, process->record().paused);
    if (process->record().has_worked) lifecycle_.on_worked(id);
  }
}

void Supervisor::review_memory() {
  if (time_ < next_review_) return;
  // Each process costs a read from /proc, so many are reviewed less often.
  next_review_ = time_ + kTick / 2 + 2 * std::ssize(processes_);
  std::vector<Recycler::Usage> all;
  for (const Process& process : lifecycle_.processes()) {
    const ProcessRecord& record = real(process).record();
    const ProcessMemory memory = read_memory(record.pid);
    all.push_back({.id = process.id,
                   .phase = process.phase,
                   .age = process.age,
                   .is_server = process.ports != 0,
                   .is_paused = process.is_paused,
                   .heap_limit = static_cast<double>(record.heap_limit_bytes),
                   .heap = static_cast<double>(record.heap_bytes),
                   .live_heap = static_cast<double>(record.live_heap_bytes),
                   .resident = memory.resident,
                   .own = memory.own});
  }
  recycler_.review(time_, all);
}

void Supervisor::report_on(int id, std::string_view event, const std::string& text) {
  const Process& process = *std::ranges::find(lifecycle_.processes(), id, &Process::id);
  report(event, name_process(process) + " " + text, &process);
}

void Supervisor::collect(int id) {
  processes_.at(id)->ask(topic::kCollect, [](const Result<std::string>&) {});
}

void Supervisor::shrink(int id) {
  processes_.at(id)->ask(topic::kShrink, [this, id](const Result<std::string>& answer) {
    if (answer) recycler_.on_shrunk(id);
  });
}

void Supervisor::replace(int id, const std::string& text) {
  report_on(id, "recycling", text);
  const int loop = processes_.at(id)->loop();
  lifecycle_.replace(loop, [this, loop](const Result<void>& outcome) {
    if (outcome) table_.loop(loop).recycles++;
    recycler_.on_replaced(outcome.has_value());
  });
}

void Supervisor::cut_short(int id, const std::string& text) {
  report_on(id, "drain-timeout", text);
  processes_.at(id)->kill();
}

void Supervisor::tend_ports() {
  ports_.keep_only(lifecycle_.wanted_ports(), lifecycle_.generation());
  if (lifecycle_.is_changing()) ports_.restore_files();
  ports_.move_stranded(settings_.sticky);
}

void Supervisor::signal_all(int number) {
  for (const auto& [id, process] : processes_) process->kill(number);
}

void Supervisor::pass_on(int number) {
  for (const Process& process : lifecycle_.processes()) owed_signals_.emplace(process.id, number);
  send_owed_signals();
}

// New code may not have its listener yet, and a logger's signal must not make a reload fail.
void Supervisor::send_owed_signals() {
  std::erase_if(owed_signals_, [&](const auto& owed) {
    const auto process = std::ranges::find(lifecycle_.processes(), owed.first, &Process::id);
    if (process == lifecycle_.processes().end()) return true;
    if (process->is_candidate && process->phase == Phase::kStarting) return false;
    real(*process).kill(owed.second);
    return true;
  });
}

std::vector<ProcessStatus> Supervisor::processes() const {
  std::vector<ProcessStatus> all;
  for (const Process& process : lifecycle_.processes()) {
    all.push_back(
        {process.loop, real(process).pid(), process.generation, process.phase, process.age});
  }
  return all;
}

void Supervisor::ask(int pid, std::string_view question, Answered answered) {
  for (const auto& [id, process] : processes_) {
    if (process->pid() == pid) return process->ask(question, std::move(answered));
  }
  answered(fail("", std::format("no loop has the pid {}", pid)));
}

Result<void> Supervisor::launch(const Process& process, int loops) {
  GYRE_TRY(make_queues(loops));
  std::erase_if(releases_, [&](const auto& each) { return each.first < lifecycle_.generation(); });
  const Release& release =
      releases_.try_emplace(process.generation, program_, directory_).first->second;
  std::unique_ptr<LoopOutput> output = GYRE_TRY(companion_->open_output(process.loop));
  LoopProcess::Plan plan{process.id, process.loop,     loops, process.generation, program_,
                         release,    std::move(output)};
  auto started = GYRE_TRY(LoopProcess::start(event_loop_.poller(), table_, std::move(plan), *this));
  processes_.emplace(process.id, std::move(started));
  return {};
}

Result<void> Supervisor::make_queues(size_t loops) {
  if (loops <= ports_.queue_count()) return {};
  GYRE_TRY(ports_.make_queues(loops));
  for (const Process& process : lifecycle_.processes()) {
    for (int port = 0; port < kMostPorts; port++) {
      if (process.ports & bit_of(port))
        real(process).send(MoreQueues{port}, ports_.queue_writers(port));
    }
  }
  return {};
}

void Supervisor::publish(const Process& process) {
  // In this order: a process that sees its new phase must see the ports that go with it.
  real(process).record().allowed = process.allowed;
  real(process).record().enter(process.phase);
}

void Supervisor::on_stopping() {
  is_stopping_ = true;
  notify_manager("STOPPING=1");
  ports_.stop_listening();
  ports_.move_stranded(settings_.sticky);
}

void Supervisor::grant_port(LoopProcess& process, const PortRequest& request) {
  const int port = ports_.obtain(request, process.directory());
  if (port < 0) return process.grant({port}, {});
  lifecycle_.on_port_opened(process.id(), port);
  process.grant({port, ports_.secret(port, process.generation())},
                ports_.descriptors(port, process.loop()));
  if (is_stopping_) ports_.stop_listening();
}

void Supervisor::on_message(LoopProcess& process, const LoopMessage& message,
                            std::span<Fd> carried) {
  if (const auto* overflow = std::get_if<Overflow>(&message)) {
    Passed connection{std::move(carried[0]), overflow->history, std::move(carried[1])};
    if (connection) ports_.hold(overflow->port, process.loop(), std::move(connection));
    return;
  }
  catch_up();
  if (const auto* request = std::get_if<PortRequest>(&message)) {
    grant_port(process, *request);
  } else if (const auto* release = std::get_if<PortRelease>(&message)) {
    lifecycle_.on_port_closed(process.id(), release->port);
    ports_.keep_only(lifecycle_.wanted_ports(), lifecycle_.generation());
  } else if (const auto* stall = std::get_if<Stall>(&message)) {
    companion_->on_stall(*stall);
  } else if (std::holds_alternative<News>(message)) {
    if (const auto news = read_parcel(carried[0])) companion_->on_news(process.pid(), *news);
  } else if (const auto* progress = std::get_if<Progress>(&message)) {
    switch (*progress) {
      case Progress::kReady:
        return lifecycle_.on_ready(process.id());
      case Progress::kSettled:
        return lifecycle_.on_settled(process.id());
      case Progress::kDraining:
        return lifecycle_.on_leaving(process.id(), Phase::kDraining);
      case Progress::kExiting:
        return lifecycle_.on_leaving(process.id(), Phase::kExiting);
    }
  }
}

void Supervisor::on_end(LoopProcess& process, io::Ending ending) {
  catch_up();
  process.record().enter(Phase::kExiting);
  if (ending.status != 0 || ending.signal != 0) process.kill_children();
  ports_.restore_files();
  companion_->on_end(process.pid());
  const int id = process.id();
  lifecycle_.on_end(id,
                    {ending.status, ending.signal, describe(ending), process.output().finish()});
  // Out of the map first: destroying it fails its questions, whose callbacks may call back.
  processes_.extract(id);
}

}  // namespace

Result<int> supervise(const Settings& settings, const Program& program) {
  const std::unique_ptr<io::Loop> loop = GYRE_TRY(io::Loop::create());
  const std::unique_ptr<LoopTable> table = GYRE_TRY(LoopTable::create(settings.loops));
  return Supervisor(settings, program, *loop, *table).run();
}

}  // namespace gyre::serve
