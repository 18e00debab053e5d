#include "cli/watch/restarter.h"

#include <sys/signalfd.h>

#include <filesystem>
#include <format>
#include <list>

#include "cli/watch/strays.h"
#include "io/error.h"
#include "io/files/watch.h"
#include "io/process/stdio.h"
#include "serve/log.h"
#include "serve/readable.h"
#include "watch/file_set.h"
#include "watch/load_pipe.h"

namespace gyre::cli {
namespace {

using io::files::Notifier;

constexpr uint64_t kNoticeMs = 1000;  // A program that takes longer to end is said to.
constexpr uint64_t kStrayMs = 3000;   // A stray that takes longer is killed.

enum class Colour { kRed = 31, kGreen = 32, kBlue = 34 };

void print(std::string_view text) { io::write_fully(STDOUT_FILENO, as_bytes(text)); }

void say(Colour colour, std::string_view message) {
  const std::string line = serve::printable(message);
  if (!::isatty(STDOUT_FILENO) || std::getenv("NO_COLOR")) return print(line + '\n');
  print(std::format("\x1b[{}m{}\x1b[39m\n", static_cast<int>(colour), line));
}

// A signalfd, because it tells a terminal's signals from those of kill().
Fd take_over_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGCHLD, SIGUSR1}) {
    struct sigaction action{};
    ::sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&signals, number);  // As SIGHUP is under nohup.
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return Fd(::signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC));
}

class Restarter {
 public:
  Restarter(const WatchSettings& settings, io::Loop& loop, std::shared_ptr<Notifier> notifier)
      : settings_(settings), loop_(loop), notifier_(std::move(notifier)) {}

  Result<int> run();

 private:
  enum class Goal { kRun, kRestart, kExit };

  Result<void> start();
  void watch_tree(const std::string& root);
  void on_change(const std::string& path);
  void read_signals();
  void stop(Goal goal, int signal);
  void on_end(io::Ending ending);
  void on_overdue();

  const WatchSettings& settings_;
  io::Loop& loop_;
  std::shared_ptr<Notifier> notifier_;
  Goal goal_ = Goal::kRun;
  bool forcing_ = false;
  int status_ = 0;
  std::string changed_;
  Strays strays_;
  Fd signals_ = take_over_signals();
  serve::WhenReadable on_signal_{loop_.poller(), [this] { read_signals(); }};
  io::Timer overdue_{loop_, [this] { on_overdue(); }};
  io::Timer tree_settled_{loop_, [this] { on_change(changed_); }};
  // These are made anew for each run.
  std::optional<watch::FileSet> files_;
  std::optional<watch::LoadPipe> loads_;
  std::list<io::files::Watch> trees_;
  std::optional<io::ChildWatch> program_;
};

Result<int> Restarter::run() {
  if (const int status = on_signal_.start(signals_.get())) {
    return io::system_error(status, "signalfd");
  }
  GYRE_TRY(start());
  while (true) {
    loop_.poll(-1);
    if (goal_ == Goal::kRun || program_ || strays_.end(forcing_)) continue;
    if (goal_ == Goal::kExit) return status_;
    if (!settings_.preserve_output && ::isatty(STDOUT_FILENO)) print("\033c");
    say(Colour::kGreen, std::format("Change detected in '{}'", changed_));
    say(Colour::kGreen, std::format("Restarting '{}'", settings_.label));
    GYRE_TRY(start());
  }
}

Result<void> Restarter::start() {
  goal_ = Goal::kRun;
  forcing_ = false;
  overdue_.stop();
  tree_settled_.stop();
  trees_.clear();
  files_.emplace(loop_, notifier_, [this](const std::string& path) { on_change(path); });
  for (const std::string& path : settings_.env_files) files_->add(path, modules::Stamp::of(path));
  for (const std::string& path : settings_.paths) {
    files_->add(path, modules::Stamp::of(path));
    if (std::error_code missing; std::filesystem::is_directory(path, missing)) watch_tree(path);
  }
  loads_.emplace(loop_.poller(), [this](const modules::LoadReport& report) {
    if (settings_.paths.empty()) files_->add(report.path, report.stamp);
  });
  GYRE_TRY(loads_->open());

  io::Command command = settings_.command;
  command.environment->push_back(
      {std::format("{}={}", modules::kWatcherVariable, loads_->address())});
  io::Pipes none;
  auto child = io::Child::start(command, none);
  if (!child) return io::system_error(child.error(), "spawn", command.file.bytes);
  program_.emplace(loop_.poller(), *std::move(child),
                   [this](io::Ending ending) { on_end(ending); });
  if (const int status = program_->start()) return io::system_error(status, "epoll_ctl");
  return {};
}

void Restarter::watch_tree(const std::string& root) {
  const auto on_event = [this, root](const Result<io::files::Watch::Change>& change) {
    if (!change) return watch::warn_of_unwatched(change.error());
    changed_ = root + '/' + change->name;
    tree_settled_.start(watch::kSettleMs);
  };
  const Result<void> started = trees_.emplace_back(notifier_, Path{root}, true, on_event).start();
  if (!started) watch::warn_of_unwatched(started.error());
}

void Restarter::on_change(const std::string& path) {
  if (goal_ != Goal::kRun) return;
  changed_ = path;
  stop(Goal::kRestart, settings_.kill_signal);
}

void Restarter::read_signals() {
  signalfd_siginfo received{};
  while (::read(signals_.get(), &received, sizeof received) > 0) {
    const int number = static_cast<int>(received.ssi_signo);
    if (number == SIGCHLD) {
      Strays::list(program_ ? program_->child().pid() : 0);
    } else if (number == SIGUSR1) {
      if (program_) program_->child().kill(number);
    } else if (goal_ == Goal::kExit && forcing_) {
      stop(Goal::kExit, SIGKILL);
    } else if (number == SIGINT) {
      // The program has had a terminal's Ctrl-C already, and may take two as an order to hurry.
      stop(Goal::kExit, received.ssi_code == SI_KERNEL ? 0 : SIGINT);
    } else {
      stop(Goal::kExit, SIGTERM);  // Not SIGHUP, which a server may take as an order to reload.
    }
  }
}

void Restarter::stop(Goal goal, int signal) {
  goal_ = goal;
  if (program_) program_->child().kill(signal);
  overdue_.start(program_ ? kNoticeMs : kStrayMs);
}

void Restarter::on_end(io::Ending ending) {
  read_signals();  // The Ctrl-C that ended it may be waiting here too.
  program_.reset();
  if (goal_ == Goal::kExit) status_ = ending.status;
  if (goal_ != Goal::kRun) {
    forcing_ = false;
    return overdue_.start(kStrayMs);
  }
  const bool failed = ending.status != 0 || ending.signal != 0;
  say(failed ? Colour::kRed : Colour::kBlue,
      std::format("{} running '{}'. Waiting for file changes before restarting...",
                  failed ? "Failed" : "Completed", settings_.label));
}

// From now on, strays are killed, and so is the program if the user asks a second time.
void Restarter::on_overdue() {
  if (program_ && !forcing_) say(Colour::kBlue, "Waiting for graceful termination...");
  forcing_ = true;
}

}  // namespace

Result<int> run_with_restarts(const WatchSettings& settings) {
  const std::unique_ptr<io::Loop> loop = GYRE_TRY(io::Loop::create());
  return Restarter(settings, *loop, GYRE_TRY(Notifier::create(loop->poller()))).run();
}

}  // namespace gyre::cli
