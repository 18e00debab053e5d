// Loops come in generations: the first, and one more for each reload. A new generation is on trial
// until all of its loops serve. Only then does it replace the current one.

#include "serve/supervisor/supervisor.h"

#include <csignal>
#include <cstring>
#include <format>
#include <list>

#include "io/error.h"
#include "io/process/signals.h"
#include "io/timer.h"
#include "serve/log.h"
#include "serve/metrics/server.h"
#include "serve/supervisor/notify.h"
#include "serve/supervisor/ports.h"

namespace gyre::serve {
namespace {

constexpr Millis kHurriedTick = 10;
constexpr Millis kTick = 100;
constexpr Millis kFirstBackOff = 100;
constexpr Millis kLongestBackOff = 10'000;
// A loop that lasted this long is restarted at once.
constexpr Millis kStable = 10'000;
constexpr Millis kReloadDeadline = 60'000;
// New code must still be running this long after it listens, before the old is let go.
constexpr Millis kProbation = 500;
// How long new code that listens has, to open the rest of the ports that the old code did.
constexpr Millis kOtherPortsWait = 5000;

std::string describe(io::Ending ending) {
  if (ending.signal == 0) return std::format("exited with status {}", ending.status);
  return std::format("was killed by signal {} ({})", ending.signal, strsignal(ending.signal));
}

class Supervisor final : LoopProcess::Listener {
 public:
  Supervisor(const Settings& settings, const Program& program, io::Loop& event_loop,
             LoopTable& table)
      : settings_(settings),
        program_(program),
        event_loop_(event_loop),
        table_(table),
        ports_(table),
        restarts_(settings.loops) {}

  Result<int> run();

 private:
  struct Trial {
    int generation = 0;
    Millis began = now();
    int started = 0;  // The first loop goes alone, so that an error is printed once.
    std::optional<Millis> ready_since;
  };
  struct Restart {
    std::optional<Millis> due;
    Millis back_off = 0;
  };

  void on_message(LoopProcess& process, const LoopMessage& message) override;
  void on_end(LoopProcess& process, io::Ending ending) override;
  void advance();
  void advance_trial();
  bool is_ready(const LoopProcess& process) const;
  void abandon_trial(const std::string& reason, int status);
  void schedule_restart(int loop, Millis lifetime, const std::string& reason);
  Result<void> start(int loop, int generation);
  void stop();
  void close_unused_ports();
  uint64_t ports_of(int generation) const;
  bool restarting() const {
    return std::ranges::any_of(restarts_, [](const Restart& each) { return each.due.has_value(); });
  }

  const Settings& settings_;
  const Program& program_;
  io::Loop& event_loop_;
  LoopTable& table_;
  SharedPorts ports_;
  std::unique_ptr<MetricsServer> metrics_;
  std::list<std::unique_ptr<LoopProcess>> processes_;
  std::vector<Restart> restarts_;
  int current_ = 0;  // The generation, or 0 before any has passed its trial.
  int last_generation_ = 0;
  std::optional<Trial> trial_;
  bool has_listened_ = false;
  bool reload_wanted_ = true;
  bool stopping_ = false;
  int status_ = 0;
};

Result<int> Supervisor::run() {
  if (settings_.metrics)
    metrics_ = GYRE_TRY(MetricsServer::open(event_loop_, *settings_.metrics, table_));
  io::SignalListener terminate(event_loop_, [this] { stop(); });
  io::SignalListener hang_up(event_loop_, [this] { reload_wanted_ = true; });
  io::SignalListener interrupt(event_loop_, [this] {
    if (!stopping_) return stop();
    for (const auto& process : processes_) process->kill();
  });
  const auto pass_on = [this](int number) {
    for (const auto& process : processes_) process->kill(number);
  };
  io::SignalListener first_user(event_loop_, [&] { pass_on(SIGUSR1); });
  io::SignalListener second_user(event_loop_, [&] { pass_on(SIGUSR2); });
  for (const int status : {terminate.start(SIGTERM), hang_up.start(SIGHUP), interrupt.start(SIGINT),
                           first_user.start(SIGUSR1), second_user.start(SIGUSR2)}) {
    if (status < 0) return io::system_error(status, "uv_signal_start");
  }
  while (true) {
    advance();
    if (processes_.empty() && !trial_ && !restarting()) return status_;
    event_loop_.poll(trial_ || restarting() ? kHurriedTick : kTick);
  }
}

void Supervisor::advance() {
  const Millis time = now();
  if (reload_wanted_ && !trial_ && !stopping_) {
    reload_wanted_ = false;
    trial_ = {++last_generation_};
    if (current_ != 0) log("reloading");
  }
  for (const auto& process : processes_) {
    has_listened_ |= process->listens();
    // A loop that was sent SIGTERM directly begins to drain by itself, and still needs a deadline.
    if (process->phase() == Phase::kDraining)
      process->dismiss(Phase::kDraining, time + settings_.drain);
    if (process->deadline() && time >= *process->deadline()) process->kill();
  }
  if (trial_) advance_trial();
  for (int loop = 0; loop < settings_.loops; loop++) {
    std::optional<Millis>& due = restarts_[loop].due;
    if (!due || time < *due) continue;
    due.reset();
    table_.loops()[loop].restarts++;
    if (const Result<void> started = start(loop, current_ != 0 ? current_ : last_generation_);
        !started) {
      schedule_restart(loop, 0,
                       std::format("loop {} cannot start: {}", loop, started.error().message));
    }
  }
  if (!settings_.sticky) ports_.move_stranded();
}

bool Supervisor::is_ready(const LoopProcess& process) const {
  const uint64_t expected = ports_of(current_);
  if (process.phase() != Phase::kServing) return false;
  return (expected & ~process.ports) == 0 ||
         (process.ports != 0 && now() - process.started > kOtherPortsWait);
}

void Supervisor::advance_trial() {
  const bool all_ready = std::ranges::all_of(processes_, [&](const auto& process) {
    return process->generation != trial_->generation || is_ready(*process);
  });
  if (!all_ready) {
    if (current_ != 0 && now() - trial_->began > kReloadDeadline) {
      abandon_trial("the new code did not listen within a minute", 1);
    }
  } else if (trial_->started < settings_.loops) {
    for (const int count = trial_->started == 0 ? 1 : settings_.loops; trial_->started < count;) {
      const Result<void> started = start(trial_->started++, trial_->generation);
      if (!started) return abandon_trial(started.error().message, 1);
    }
  } else if (!trial_->ready_since) {
    trial_->ready_since = now();
  } else if (current_ == 0 || now() - *trial_->ready_since >= kProbation) {
    const int previous = std::exchange(current_, trial_->generation);
    trial_.reset();
    if (previous == 0) return notify_manager("READY=1");
    for (const auto& process : processes_) {
      if (process->generation != current_)
        process->dismiss(Phase::kRetiring, now() + settings_.drain);
    }
    restarts_.assign(settings_.loops, {});
    log("reloaded");
  }
}

void Supervisor::abandon_trial(const std::string& reason, int status) {
  const int generation = trial_ ? trial_->generation : 0;
  trial_.reset();
  if (current_ == 0 || generation == 0) {
    log("the application did not start: " + reason);
    stop();
    status_ = status;
    return;
  }
  log(std::format("reload failed, and the old code keeps serving: {}", reason));
  for (const auto& process : processes_) {
    if (process->generation == generation)
      process->dismiss(Phase::kRetiring, now() + settings_.drain);
  }
}

Result<void> Supervisor::start(int loop, int generation) {
  processes_.push_back(
      GYRE_TRY(LoopProcess::start(event_loop_.poller(), program_, table_, loop, *this)));
  processes_.back()->generation = generation;
  return {};
}

void Supervisor::stop() {
  if (std::exchange(stopping_, true)) return;
  notify_manager("STOPPING=1");
  trial_.reset();
  restarts_.assign(settings_.loops, {});
  ports_.stop_listening();
  for (const auto& process : processes_)
    process->dismiss(Phase::kDraining, now() + settings_.drain);
}

void Supervisor::on_message(LoopProcess& process, const LoopMessage& message) {
  if (const auto* request = std::get_if<PortRequest>(&message)) {
    const int port = ports_.obtain(*request);
    if (port < 0) return process.grant({port}, {});
    process.ports |= uint64_t{1} << port;
    process.grant({port, ports_.secret(port)}, ports_.descriptors(port, process.loop()));
    if (stopping_) ports_.stop_listening();
  } else if (const auto* release = std::get_if<PortRelease>(&message)) {
    process.ports &= ~(uint64_t{1} << release->port);
    close_unused_ports();
  } else if (metrics_) {
    metrics_->record(std::get<Stall>(message));
  }
}

void Supervisor::on_end(LoopProcess& process, io::Ending ending) {
  const std::string reason = process.name() + " " + describe(ending);
  const bool failed = ending.status != 0 || ending.signal != 0;
  const bool overdue =
      process.deadline() && now() >= *process.deadline() && ending.signal == SIGKILL;
  const bool on_trial = trial_ && process.generation == trial_->generation;
  const bool is_wanted = !stopping_ && (on_trial || process.generation == current_);
  // A program that exits with 0, holds no port and was not told to leave has simply finished.
  const bool cut_short = failed || process.ports != 0 || process.phase() == Phase::kDraining;
  has_listened_ |= process.listens();
  const int loop = process.loop();
  const Millis lifetime = now() - process.started;
  if (overdue) log(process.name() + " was still busy at the --drain deadline, and was killed");
  if (metrics_) metrics_->end_stalls(process.pid());
  processes_.remove_if([&](const auto& each) { return each.get() == &process; });

  // Once some loop has listened, or the program has lasted, a failure is a crash like any other.
  const bool never_started =
      !has_listened_ && failed && lifetime < kStable && last_generation_ == 1;
  if (!is_wanted) {
    // Death by SIGTERM is no failure: a handler may finish by sending itself the signal again.
    if (stopping_ && failed && ending.signal != SIGTERM && status_ == 0)
      status_ = ending.signal == 0 ? ending.status : 1;
  } else if (never_started || (on_trial && current_ != 0)) {
    abandon_trial(reason, ending.signal == 0 ? ending.status : 128 + ending.signal);
  } else if (cut_short && (failed || has_listened_)) {
    schedule_restart(loop, lifetime, reason);
  }
  close_unused_ports();
}

void Supervisor::schedule_restart(int loop, Millis lifetime, const std::string& reason) {
  auto& [due, back_off] = restarts_[loop];
  if (lifetime >= kStable) back_off = 0;
  log(back_off == 0 ? reason + ": restarting it"
                    : std::format("{}: restarting it in {} ms", reason, back_off));
  due = now() + back_off;
  back_off = std::clamp(back_off * 2, kFirstBackOff, kLongestBackOff);
}

uint64_t Supervisor::ports_of(int generation) const {
  uint64_t ports = 0;
  for (const auto& process : processes_) {
    if (process->generation == generation) ports |= process->ports;
  }
  return ports;
}

void Supervisor::close_unused_ports() {
  // A loop that is restarting or starting will ask for them again.
  if (restarting()) return;
  uint64_t held = 0;
  for (const auto& process : processes_) {
    if (process->ports == 0 && process->phase() == Phase::kStarting) return;
    held |= process->ports;
  }
  ports_.keep_only(held);
}

}  // namespace

Result<int> supervise(const Settings& settings, const Program& program) {
  const std::unique_ptr<io::Loop> loop = GYRE_TRY(io::Loop::create());
  const std::unique_ptr<LoopTable> table = GYRE_TRY(LoopTable::create(settings.loops));
  return Supervisor(settings, program, *loop, *table).run();
}

}  // namespace gyre::serve
