#include "serve/loop/stall_watchdog.h"

#include <format>

#include "serve/log.h"
#include "serve/loop/this_loop.h"

namespace gyre::serve {
namespace {

// What counts as a stall in the metrics when no --watchdog says.
constexpr Millis kUnwatchedStall = 500;
// JavaScript that is running gives its stack long before this.
constexpr Millis kStackWait = 50;
constexpr Millis kPublishEvery = 500;

Event about(const Stall& stall, std::string_view name) { return {name, stall.loop, stall.pid}; }

}  // namespace

void StallWatchdog::observe(uint64_t beat, Millis duration) {
  sentinel_thread_.check();
  const Settings& settings = registry_.settings();
  has_served_ |= registry_.process().phase() == Phase::kServing;
  if (current_ && (current_->beat != beat || duration == 0)) end();
  if (!current_ && duration >= (settings.watchdog > 0 ? settings.watchdog : kUnwatchedStall)) {
    begin(beat, duration);
  }
  if (!current_) return;
  current_->stall.duration = duration;
  follow();

  // Loading a large application is one long callback. The supervisor has a deadline for that, also
  // when it dismisses the loop meanwhile.
  const bool may_kill = settings.watchdog_kill > 0 && has_served_;
  if (!may_kill || duration < settings.watchdog_kill || !current_->reported) return;
  const bool is_leaving = registry_.process().phase() > Phase::kServing;
  log(std::format("{} has been blocked for {} ms: {} it", subject(), duration,
                  is_leaving ? "ending" : "replacing"),
      about(current_->stall, "watchdog-kill"));
  hooks_.publish(current_->stall);
  hooks_.leave_for_good();
  kill_this_loop();
}

void StallWatchdog::begin(uint64_t beat, Millis duration) {
  current_ = {.beat = beat, .asked = duration};
  current_->stall = {
      .pid = getpid(),
      .loop = registry_.process().loop,
      .began = wall_time() - duration,
      .request = {has_served_ ? registry_.describe_requests(beat) : "while starting"}};
  registry_.loop_record().stalls++;
  registry_.process().stalled = true;
  hooks_.request_stack();
}

void StallWatchdog::follow() {
  const Millis duration = current_->stall.duration;
  if (const std::string stack = take_stack(); !stack.empty()) {
    report(stack);
  } else if (!current_->reported && duration - current_->asked >= kStackWait) {
    const std::string call = hooks_.native_call();
    report(call.empty() ? "inside the engine" : "inside the native call " + call);
  } else if (current_->reported && duration - current_->published >= kPublishEvery) {
    current_->published = duration;
    hooks_.publish(current_->stall);
  }
}

void StallWatchdog::end() {
  if (const std::string stack = take_stack(); !stack.empty() || !current_->reported) report(stack);
  if (registry_.settings().watchdog > 0) {
    log(std::format("{} is running again after {} ms", subject(), current_->stall.duration),
        about(current_->stall, "stall-ended"));
  }
  current_->stall.ended = true;
  hooks_.publish(current_->stall);
  registry_.process().stalled = false;
  current_.reset();
}

// A second report adds the stack to the name of a native call.
void StallWatchdog::report(std::string_view place) {
  Stall& stall = current_->stall;
  const std::string before(stall.place.view());
  stall.place = {before + (before.empty() ? "" : "\n") + std::string(place)};
  current_->reported = true;
  current_->published = stall.duration;
  hooks_.publish(stall);
  if (registry_.settings().watchdog == 0) return;

  std::string text = std::format("{} has been blocked for {} ms {}", subject(), stall.duration,
                                 stall.request.view());
  if (!place.empty()) text += "\n    ";
  for (const char c : place) text += c == '\n' ? "\n    " : std::string(1, c);
  log(text, about(current_->stall, "stall"));
}

std::string StallWatchdog::subject() const {
  if (registry_.settings().loops == 0) return "the event loop";
  return std::format("loop {} (pid {})", current_->stall.loop, current_->stall.pid);
}

void StallWatchdog::offer_stack(uint64_t beat, std::string frames) {
  *offered_.lock() = {beat, std::move(frames)};
}

std::string StallWatchdog::take_stack() {
  const auto stack = offered_.lock();
  return stack->beat == current_->beat ? std::exchange(stack->frames, {}) : std::string();
}

}  // namespace gyre::serve
