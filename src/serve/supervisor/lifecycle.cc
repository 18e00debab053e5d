#include "serve/supervisor/lifecycle.h"

#include <algorithm>
#include <bit>
#include <csignal>
#include <format>

#include "base/check.h"

namespace gyre::serve {
namespace {

using enum Phase;

constexpr Millis kDefaultStartTimeout = 60'000;
constexpr Millis kFirstBackOff = 100;
constexpr Millis kLongestBackOff = 10'000;
// A process that lasted this long did not fail to start.
constexpr Millis kStable = 10'000;
// Candidates must still be running this long after they are ready.
constexpr Millis kProbation = 500;
// A program that never listens is ready once it has run for this long.
constexpr Millis kPortlessStart = 1000;
constexpr Millis kSlowStart = 10'000;
// A replacement waits for the old process to end and free its locks, but not for a log's reader.
constexpr Millis kWaitForExit = 100;
// A service manager may signal every process, and then the supervisor's own SIGTERM is on its way.
constexpr Millis kWaitForDrain = 1000;

bool is_leaving(const Lifecycle::Process& process) { return process.phase > kServing; }

std::string seconds(Millis time) { return std::format("{} s", static_cast<double>(time) / 1000); }

}  // namespace

Lifecycle::Lifecycle(const Settings& settings, World& world)
    : settings_(settings),
      start_timeout_(settings.start_timeout.value_or(kDefaultStartTimeout)),
      world_(world),
      slots_(settings.loops, {.due = 0}) {}

Lifecycle::Process& Lifecycle::find(int id) {
  const auto found = std::ranges::find(processes_, id, &Process::id);
  GYRE_CHECK(found != processes_.end());
  return *found;
}

Lifecycle::Slot* Lifecycle::slot_held_by(const Process& process) {
  const auto found = std::ranges::find(slots_, process.id, &Slot::holder);
  return found == slots_.end() ? nullptr : &*found;
}

Ports Lifecycle::wanted_ports() const {
  Ports ports = 0;
  for (const Slot& slot : slots_) ports |= slot.ports;
  for (const Process& process : processes_) ports |= process.ports;
  return ports;
}

bool Lifecycle::is_changing() const {
  return change_ || std::ranges::any_of(slots_, [](const Slot& slot) { return !!slot.due; }) ||
         std::ranges::any_of(processes_, [](const Process& process) {
           return process.phase == kStarting || process.replace_at;
         });
}

std::optional<int> Lifecycle::outcome() const {
  if (!processes_.empty() || is_changing() || !requested_.empty()) return std::nullopt;
  return status_;
}

void Lifecycle::pass_time(Millis elapsed) {
  time_ += elapsed;
  for (Process& process : processes_) process.age += process.is_paused ? 0 : elapsed;
}

void Lifecycle::decide() {
  for (Process& process : processes_) watch_time(process);
  if (stop_asked_ && !is_stopping_) {
    // Clients that arrived during a restart are owed an answer, so that restart is seen through.
    const bool may_wait = !start_has_failed_ && is_changing() &&
                          !std::ranges::contains(processes_, kServing, &Process::phase) &&
                          time_ - *stop_asked_ < settings_.drain / 2;
    if (!may_wait || !world_.has_waiting_clients()) stop_now();
  }
  if (is_stopping_) return;
  fill_slots();
  if (change_) advance_change();
  while (!change_ && !requested_.empty() && first_has_started_) begin_change();
}

// One process.

Result<int> Lifecycle::launch(int loop, int generation, int loops) {
  const Process process{.id = ++last_id_, .loop = loop, .generation = generation};
  if (const Result<void> launched = world_.launch(process, loops); !launched) {
    return fail("", std::format("loop {} cannot start: {}", loop, launched.error().message));
  }
  processes_.push_back(process);
  return process.id;
}

void Lifecycle::enter(Process& process, Phase phase) {
  if (phase <= process.phase) return;
  process.phase = phase;
  if (phase == kServing) process.allowed = kAllPorts;
  world_.publish(process);
}

void Lifecycle::dismiss(Process& process, Phase how) {
  process.is_candidate = false;
  process.deadline = process.deadline.value_or(stop_asked_.value_or(time_) + settings_.drain);
  enter(process, how);
}

void Lifecycle::kill(Process& process) {
  if (!std::exchange(process.was_killed, true)) world_.kill(process);
}

void Lifecycle::on_port_opened(int id, int port) {
  Process& process = find(id);
  process.ports |= bit_of(port);
  Slot* slot = slot_held_by(process);
  if (!slot) return;
  is_portless_ = false;
  has_listened_ |= process.phase == kServing;
  // A port that is opened later is opened on demand, and a successor is not waited for to open it.
  if (process.age <= start_timeout_) slot->ports |= bit_of(port);
}

void Lifecycle::on_port_closed(int id, int port) {
  Process& process = find(id);
  process.ports &= ~bit_of(port);
  Slot* slot = slot_held_by(process);
  if (slot && process.phase == kServing) slot->ports &= ~bit_of(port);
}

void Lifecycle::on_ready(int id) {
  Process& process = find(id);
  if (process.phase != kStarting || process.was_killed) return;
  enter(process, kReady);
  if (process.is_candidate) return;
  enter(process, kServing);
  first_has_started_ = true;
  has_listened_ |= process.ports != 0;
}

void Lifecycle::on_leaving(int id, Phase how) {
  Process& process = find(id);
  if (process.is_candidate) {
    // One that is exiting fails the change when it ends, with its status and its last words.
    if (how == kExiting) return enter(process, how);
    enter(process, how);
    return abandon_change(world_.name_process(process) + " was told to end");
  }
  // With no port, only its exit status will say whether it has finished or failed.
  const bool needs_successor =
      how == kDraining ? first_has_started_ : has_listened_ && process.ports != 0;
  if (needs_successor && slot_held_by(process)) {
    process.replace_at = time_ + (how == kExiting ? kWaitForExit : kWaitForDrain);
  }
  // A program that has finished may take as long as its reader does.
  if (how == kDraining || process.ports != 0) dismiss(process, how);
  enter(process, how);
}

void Lifecycle::watch_time(Process& process) {
  if (process.deadline && time_ >= *process.deadline) kill(process);
  Slot* slot = slot_held_by(process);
  if (process.replace_at && time_ >= *process.replace_at) {
    process.replace_at.reset();
    if (slot) restart(*slot, process, world_.name_process(process) + " is ending");
    return;
  }
  if (slot && process.phase == kServing && process.age > start_timeout_) {
    slot->ports &= process.ports;
  }
  if (process.phase != kStarting) return;
  if (is_portless_ && !settings_.wait_ready && process.age >= kPortlessStart) on_ready(process.id);
  if (!first_has_started_ && slots_.size() > 1 && !settings_.wait_ready &&
      process.age >= kSlowStart && !std::exchange(has_explained_wait_, true)) {
    world_.report("slow-start",
                  world_.name_process(process) +
                      " has not listened yet, and the other loops wait for it. A program that "
                      "never listens can use --wait-ready",
                  &process);
  }
  if (process.phase != kStarting || process.age < start_timeout_) return;
  if (first_has_started_ || settings_.wait_ready || settings_.start_timeout) return kill(process);
  // Nothing says that this program is a server: it may work off a queue.
  is_portless_ = true;
  on_ready(process.id);
}

std::string Lifecycle::describe_lateness(const Process& process) const {
  return std::format("{} did not {} within {}", world_.name_process(process),
                     settings_.wait_ready ? "send 'ready'" : "listen", seconds(start_timeout_));
}

void Lifecycle::on_end(int id, const Ending& ending) {
  const Process process = find(id);
  processes_.remove_if([&](const Process& each) { return each.id == id; });
  const bool was_killed = process.was_killed && ending.signal == SIGKILL;
  const bool started_late = was_killed && process.phase == kStarting;
  const bool failed = ending.status != 0 || ending.signal != 0;
  const std::string name = world_.name_process(process);
  const std::string reason =
      started_late ? describe_lateness(process) : name + " " + ending.description;
  if (was_killed && !started_late) {
    world_.report("drain-timeout", name + " was still busy at the --drain deadline, and was killed",
                  &process);
  }

  const bool is_finished = !failed && process.ports == 0 && !process.deadline;
  Slot* slot = slot_held_by(process);
  if (is_stopping_) {
    // Death by SIGTERM is no failure: a handler may finish by sending itself the signal again.
    if (failed && ending.signal != SIGTERM && status_ == 0) {
      status_ = ending.signal == 0 ? ending.status : 1;
    }
  } else if (process.is_candidate) {
    const bool as_before = is_finished && std::cmp_less(process.loop, slots_.size()) &&
                           slots_[process.loop].is_finished;
    if (!as_before) abandon_change(reason, ending.last_words);
  } else if (!slot) {
    if (failed && !was_killed && ending.signal != SIGTERM)
      world_.report("loop-ended", reason, &process);
  } else if (is_finished || (!failed && !has_listened_ && !process.replace_at)) {
    finish_slot(*slot);
  } else if (!first_has_started_ &&
             (process.age < kStable || settings_.wait_ready || settings_.start_timeout)) {
    fail_to_start(reason, started_late ? 1 : ending.signal ? 128 + ending.signal : ending.status);
  } else {
    restart(*slot, process, reason);
  }
}

// Keeping every loop filled.

void Lifecycle::fill_slots() {
  const int count = static_cast<int>(slots_.size());
  // The first loop starts alone, so that it can migrate a database, and an error is printed once.
  for (int loop = 0; loop < (first_has_started_ ? count : 1); loop++) {
    Slot& slot = slots_[loop];
    if (!slot.due || time_ < *slot.due) continue;
    slot.due.reset();
    if (std::exchange(slot.has_run, true)) world_.on_restart(loop);
    const Result<int> id = launch(loop, generation_, count);
    if (id) {
      slot.holder = *id;
    } else if (!first_has_started_) {
      return fail_to_start(id.error().message, 1);
    } else {
      schedule_restart(slot, false);
      world_.report("loop-ended", id.error().message, nullptr);
    }
  }
  const auto has_started = [&](const Slot& slot) {
    return slot.is_finished || (slot.holder != 0 && find(slot.holder).phase == kServing);
  };
  if (!all_have_started_ && std::ranges::all_of(slots_, has_started)) {
    all_have_started_ = true;
    world_.on_started();
  }
}

void Lifecycle::finish_slot(Slot& slot) {
  slot = {.has_run = true, .is_finished = true};
  if (!std::exchange(first_has_started_, true)) is_portless_ = true;
}

Millis Lifecycle::schedule_restart(Slot& slot, bool at_once) {
  const Millis wait = at_once ? 0 : slot.back_off;
  slot.holder = 0;
  slot.due = time_ + wait;
  slot.back_off = std::clamp(wait * 2, kFirstBackOff, kLongestBackOff);
  start_has_failed_ |= !at_once && stop_asked_;
  return wait;
}

void Lifecycle::restart(Slot& slot, const Process& process, const std::string& reason) {
  // Waiting helps only if the program cannot start. One that a request crashed can serve the next.
  const bool had_started =
      process.phase != kStarting && (process.has_worked || process.age >= kStable);
  const Millis wait = schedule_restart(slot, had_started);
  world_.report("loop-ended",
                reason + ": restarting it" + (wait == 0 ? "" : std::format(" in {} ms", wait)),
                &process);
}

// Stopping.

void Lifecycle::stop() {
  if (stop_asked_) return;
  stop_asked_ = time_;
  for (Slot& slot : slots_) {
    if (slot.due) slot.due = time_;
  }
  for (Change& change : std::exchange(requested_, {})) request(std::move(change));
}

void Lifecycle::fail_to_start(const std::string& reason, int status) {
  world_.report("start-failed", "the application did not start: " + reason, nullptr);
  status_ = status;
  stop();
  stop_now();
}

void Lifecycle::stop_now() {
  is_stopping_ = true;
  world_.on_stopping();
  for (Slot& slot : slots_) slot = {.ports = slot.ports};
  for (Process& process : processes_) {
    process.replace_at.reset();
    dismiss(process, kDraining);
  }
  if (std::optional<Change> change = std::exchange(change_, {})) request(*std::move(change));
}

// Reloading, scaling and replacing.

void Lifecycle::reload(Done done) {
  // A reload that has not begun will read the latest code, so a burst of signals needs only one.
  if (!done && std::ranges::contains(requested_, Change::Kind::kReload, &Change::kind)) return;
  request({.kind = Change::Kind::kReload, .done = std::move(done)});
}

void Lifecycle::scale(int loops, Done done) {
  request({.kind = Change::Kind::kScale, .number = loops, .done = std::move(done)});
}

void Lifecycle::replace(int loop, Done done) {
  request({.kind = Change::Kind::kReplace, .number = loop, .done = std::move(done)});
}

void Lifecycle::request(Change change) {
  if (!change.done) change.done = [](const Result<void>&) {};
  if (stop_asked_) return change.done(fail("", "gyre is stopping"));
  requested_.push_back(std::move(change));
}

void Lifecycle::begin_change() {
  Change change = std::move(requested_.front());
  requested_.pop_front();
  const int count = static_cast<int>(slots_.size());
  change.generation = generation_;
  switch (change.kind) {
    case Change::Kind::kReload:
      change.generation = ++last_generation_;
      for (int loop = 0; loop < count; loop++) change.unstarted.push_back(loop);
      world_.report("reloading", "reloading", nullptr);
      break;
    case Change::Kind::kScale:
      if (change.number < 1 || change.number > kMostLoops) {
        return change.done(fail("", std::format("there must be from 1 to {} loops", kMostLoops)));
      }
      for (int loop = count; loop < change.number; loop++) change.unstarted.push_back(loop);
      break;
    case Change::Kind::kReplace:
      if (change.number < 0 || change.number >= count) {
        return change.done(fail("", std::format("there is no loop {}: the loops are 0 to {}",
                                                change.number, count - 1)));
      }
      change.unstarted.push_back(change.number);
      break;
  }
  change_ = std::move(change);
  if (change_->unstarted.empty()) return commit_change();
  advance_change();
}

Ports Lifecycle::missing_ports(const Process& candidate) const {
  if (std::cmp_greater_equal(candidate.loop, slots_.size())) return 0;
  return slots_[candidate.loop].ports & ~candidate.ports;
}

bool Lifecycle::may_take_over(const Process& candidate) const {
  if (candidate.phase != kReady) return false;
  if (missing_ports(candidate) == 0 || candidate.is_settled) return true;
  // It may be stuck between its health port and its main one. So it gives a port up only if it has
  // said that it is ready, or has opened another in its place.
  return candidate.age >= start_timeout_ &&
         (settings_.wait_ready ||
          std::popcount(candidate.ports) >= std::popcount(slots_[candidate.loop].ports));
}

void Lifecycle::advance_change() {
  Ports served = 0;
  for (const Slot& slot : slots_) served |= slot.ports;
  for (const Process& process : processes_) served |= process.is_candidate ? 0 : process.ports;

  bool all_ready = true;
  for (Process& process : processes_) {
    if (!process.is_candidate) continue;
    // Nobody else would answer on a port that the new code adds, and it may call itself there.
    const Ports added = process.phase == kReady ? process.ports & ~served & ~process.allowed : 0;
    process.allowed |= added;
    if (added != 0) world_.publish(process);
    if (may_take_over(process)) continue;
    all_ready = false;
    if (process.age < start_timeout_ || process.phase == kStarting) continue;
    if (is_leaving(process)) return kill(process);
    return abandon_change(std::format(
        "{} did not listen on {} within {}", world_.name_process(process),
        world_.name_port(std::countr_zero(missing_ports(process))), seconds(start_timeout_)));
  }
  Change& change = *change_;
  if (!all_ready) return change.ready_since.reset();
  if (change.unstarted.empty()) {
    change.ready_since = change.ready_since.value_or(time_);
    if (time_ - *change.ready_since >= kProbation) commit_change();
    return;
  }
  const int loops =
      change.kind == Change::Kind::kScale ? change.number : static_cast<int>(slots_.size());
  // The first goes alone here too.
  size_t count = std::exchange(change.has_begun, true) ? change.unstarted.size() : 1;
  for (; count > 0; count--, change.unstarted.pop_front()) {
    const Result<int> id = launch(change.unstarted.front(), change.generation, loops);
    if (!id) return abandon_change(id.error().message);
    find(*id).is_candidate = true;
  }
}

void Lifecycle::commit_change() {
  Change change = *std::exchange(change_, {});
  generation_ = change.generation;
  if (change.kind == Change::Kind::kScale) {
    slots_.resize(change.number);
    world_.on_loop_count(change.number);
  }
  for (Process& process : processes_) {
    if (!std::exchange(process.is_candidate, false)) continue;
    slots_[process.loop] = {.holder = process.id, .ports = process.ports, .has_run = true};
    is_portless_ &= process.ports == 0;
    has_listened_ |= process.ports != 0;
    enter(process, kServing);
  }
  for (Process& process : processes_) {
    if (!slot_held_by(process)) dismiss(process, kRetiring);
  }
  switch (change.kind) {
    case Change::Kind::kReload:
      world_.on_reload(true);
      world_.report("reloaded", "reloaded", nullptr);
      break;
    case Change::Kind::kScale:
      world_.report("scaled", std::format("the number of loops is now {}", change.number), nullptr);
      break;
    case Change::Kind::kReplace:
      world_.report("restarted", std::format("loop {} has been replaced", change.number), nullptr);
      break;
  }
  change.done({});
}

void Lifecycle::abandon_change(const std::string& reason, const std::string& last_words) {
  Change change = *std::exchange(change_, {});
  for (Process& process : processes_) {
    if (process.is_candidate) dismiss(process, kRetiring);
  }
  if (change.kind == Change::Kind::kReload) {
    world_.on_reload(false);
    world_.report("reload-failed", "reload failed, and the old code keeps serving: " + reason,
                  nullptr);
  } else {
    world_.report("change-failed", "the loops stay as they were: " + reason, nullptr);
  }
  change.done(fail("", last_words.empty() ? reason : reason + "\n" + last_words));
}

}  // namespace gyre::serve
