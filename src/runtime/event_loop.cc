// The order in which a realm does things: timers, then I/O, then immediates, round and round.

#include <algorithm>
#include <chrono>
#include <climits>

#include "runtime/milestones.h"
#include "runtime/realm.h"

namespace gyre::runtime {
namespace {

// Nothing wakes the loop when V8 stops counting a piece of background work.
constexpr int kBackgroundCheckMs = 10;

}  // namespace

int Realm::run() {
  {
    const v8::HandleScope scope(isolate());
    const auto start = context()->GetDataFromSnapshotOnce<v8::Function>(0).ToLocalChecked();
    state<Milestones>().program_start = uv_hrtime();
    enter(Callback::detached(isolate(), start));
  }
  if (uint64_t& start = state<Milestones>().loop_start; start == 0) start = uv_hrtime();
  do {
    do {
      if (alive()) run_due_timers();
      while (alive()) turn();
    } while (finish_engine_work());
    enter(hooks_.on_idle);
  } while (alive() || finish_engine_work());
  if (!stopping()) state<Milestones>().loop_exit = uv_hrtime();
  enter(hooks_.on_finish);
  return stopping() ? static_cast<int>(exit_status_.load()) : 0;
}

double Realm::now() const {
  const uint64_t whole_ms = (uv_hrtime() - created_ns_) / 1'000'000;
  return static_cast<double>(whole_ms);
}

void Realm::turn() {
  loop_->poll(wait_limit_ms());
  run_engine_tasks();
  // The hook returns early after an error, and is then called again for the rest of its batch.
  for (bool first = true; schedule_.immediates_pending > (first ? 0 : 1) && !stopping();
       first = false) {
    enter(hooks_.run_immediates);
  }
  run_due_timers();
}

bool Realm::alive() {
  return !stopping() &&
         (schedule_.referenced_timers > 0 || schedule_.referenced_immediates > 0 || loop_->alive());
}

// Compiling WebAssembly may give the program more to do. These are not turns of the loop, or a step
// of the garbage collector would be enough to run a timer that had been unreferenced.
bool Realm::finish_engine_work() {
  while (!stopping() && !alive()) {
    // V8 posts a task before it stops counting the background work, so ask in this order.
    const bool more_to_come = isolate()->HasPendingBackgroundTasks();
    const auto due = isolate_.tasks().next_due();
    if (due && *due <= engine::TaskQueue::Clock::now()) {
      run_engine_tasks();
    } else if (more_to_come) {
      loop_->poll(kBackgroundCheckMs);
    } else {
      break;
    }
  }
  return alive();
}

int Realm::wait_limit_ms() {
  if (schedule_.referenced_immediates > 0) return 0;
  double limit = std::isinf(schedule_.next_timer) ? INFINITY : schedule_.next_timer - now();
  if (const auto due = isolate_.tasks().next_due()) {
    const auto left = *due - engine::TaskQueue::Clock::now();
    limit = std::min<double>(limit, std::chrono::ceil<std::chrono::milliseconds>(left).count());
  }
  return std::isinf(limit) ? -1 : static_cast<int>(std::clamp<double>(limit, 0, INT_MAX));
}

void Realm::run_due_timers() {
  if (std::isinf(schedule_.next_timer)) return;
  // The time is read once, so that timers which keep coming due cannot starve I/O.
  const double time = now();
  while (schedule_.next_timer <= time && !stopping()) enter(hooks_.run_timers, time);
}

void Realm::run_engine_tasks() {
  // GC steps post their successors at once; the bound lets I/O in between them.
  constexpr int kMostInOneTurn = 16;
  for (int count = 0; count < kMostInOneTurn && !stopping(); count++) {
    const std::unique_ptr<v8::Task> task = isolate_.tasks().take();
    if (!task) return;
    const v8::HandleScope scope(isolate());
    task->Run();
    settle();
  }
}

}  // namespace gyre::runtime
