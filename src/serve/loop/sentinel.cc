#include "serve/loop/sentinel.h"

#include <poll.h>

#include <algorithm>
#include <ranges>

#include "io/thread.h"
#include "serve/loop/this_loop.h"

namespace gyre::serve {
namespace {

constexpr int kTick = 4;
// A loop is behind if it has not looked for events for this long, or has this much work waiting.
constexpr Millis kBehind = 8;
constexpr Millis kPeriod = 250;
// With no supervisor, a program that has not listened by now is shown as up. It may be no server.
constexpr Millis kSettledWithoutPorts = 1000;

}  // namespace

Millis Sentinel::Stillness::update(uint64_t new_count, bool is_waiting, Millis time) {
  if (std::exchange(count, new_count) != new_count || is_waiting) since = time;
  return time - since;
}

Sentinel::Sentinel(ConnectionRegistry& registry, StallWatchdog& watchdog, io::Heartbeat& heartbeat,
                   Membership& membership, Hooks hooks)
    : registry_(registry),
      process_(registry.process()),
      watchdog_(watchdog),
      heartbeat_(heartbeat),
      membership_(membership),
      hooks_(std::move(hooks)),
      admission_(registry.settings().shed),
      round_watch_(registry.settings().shed),
      shedder_(registry.settings(), registry.table(), process_),
      thread_(
          io::start_thread("gyre sentinel", [this](const std::stop_token& stop) { run(stop); })) {}

void Sentinel::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    pollfd supervisor{.fd = membership_.supervisor_fd(), .events = POLLIN};
    poll(&supervisor, 1, kTick);
    if ((supervisor.revents & ~POLLIN) != 0) kill_this_loop();
    if (supervisor.revents != 0) membership_.take_orders();
    const Millis time = now();
    tick(time, time - time_.exchange(time));
  }
}

void Sentinel::tick(Millis time, Millis elapsed) {
  // First, or the watchdog could take the callback that started the loop for one that it serves.
  follow_phase(time);
  const Settings& settings = registry_.settings();
  const bool is_waiting = heartbeat_.waiting();
  const bool is_paused = process_.paused;
  if (is_paused) last_paused_ = time;
  const Millis in_callback = callback_.update(heartbeat_.beats(), is_waiting, time);
  const Millis delay = round_.update(heartbeat_.rounds(), is_waiting, time);
  process_.is_waiting = is_waiting;
  process_.in_callback = in_callback;
  process_.behind = delay >= kBehind || process_.backlog * process_.request_ms >= kBehind;

  measure(time, elapsed, delay);
  const bool takeover = registry_.has_other_loops() && !settings.sticky;
  std::vector<ConnectionRegistry::Idle> waiting;
  if (process_.behind && (takeover || settings.shed > 0)) {
    registry_.park_arrivals();
    waiting = registry_.waiting(time);
    if (takeover) relieve(waiting);
  }
  process_.backlog = static_cast<int>(waiting.size());
  // A wait for a person at a debugger is no sign of overload.
  for (ConnectionRegistry::Idle& request : waiting) {
    request.since = std::max(request.since, last_paused_);
  }
  if (settings.shed > 0) {
    shed(waiting, time);
    Rounds rounds = round_watch_.observe(time, round_.count, is_waiting || is_paused, in_callback,
                                         shedder_.is_outgrown(round_.count));
    rounds.is_overloaded |= admission_.is_overloaded(time);
    shedder_.publish(rounds);
  }
  process_.in_flight_limit = shedder_.limit_in_force(time);
  // A loop with many events in hand must still run its timers, or the requests that it has already
  // begun would be as late as those that wait.
  if (delay > 0 && (settings.shed > 0 || settings.loops > 0)) heartbeat_.ask_for_break();
  if (in_callback == 0 || is_paused) {
    running_time_.reset();
  } else {
    running_time_.add(elapsed);
  }
  watchdog_.observe(callback_.count, running_time_.total());
  hooks_.every_tick(callback_.count, process_.in_callback, running_time_.total());
}

void Sentinel::follow_phase(Millis time) {
  if (!has_announced_ready_) {
    const uint64_t round = last_starting_round_;
    has_announced_ready_ =
        (round != kNever && (heartbeat_.waiting() || heartbeat_.rounds() > round)) ||
        (membership_.supervisor_fd() < 0 && time - born_ >= kSettledWithoutPorts);
    if (has_announced_ready_) membership_.announce(Progress::kReady);
  }
  const std::pair<Phase, Ports> standing{process_.phase(), process_.allowed};
  if (std::exchange(standing_, standing) != standing) hooks_.on_standing();
  if (standing.first == Phase::kRetiring) registry_.evacuate();
}

void Sentinel::measure(Millis time, Millis elapsed, Millis delay) {
  if (!process_.is_waiting) period_.busy += elapsed;
  Millis& longest = period_.delays[period_.number % period_.delays.size()];
  longest = std::max(longest, delay);
  process_.delay = std::ranges::max(period_.delays);
  if (time - period_.began < kPeriod) return;

  registry_.loop_record().busy_ms += period_.busy;
  const uint64_t started = started_;
  if (const uint64_t requests = started - std::exchange(period_.started, started)) {
    process_.request_ms = static_cast<double>(period_.busy) / static_cast<double>(requests);
  }
  process_.utilisation = static_cast<double>(std::exchange(period_.busy, 0)) /
                         static_cast<double>(time - std::exchange(period_.began, time));
  const size_t place = ++period_.number % period_.delays.size();
  period_.delays[place] = 0;
  if (place == 1) hooks_.every_second();
  if (!registry_.settings().sticky) rebalance();
}

// Hands over the latest requests, and removes them from `waiting`, for as long as they would start
// sooner elsewhere. It must be clearly sooner, or busy loops would pass their queues back and
// forth.
void Sentinel::relieve(std::vector<ConnectionRegistry::Idle>& waiting) {
  constexpr double kClearly = 0.75;
  const LoopTable& table = registry_.table();
  for (size_t ahead = waiting.size(); ahead-- > 0;) {
    const int port = waiting[ahead].tracked->port().id;
    const ProcessRecord* other = port >= 0 ? table.soonest(port, process_) : nullptr;
    if (!other) continue;
    // The lower of the two, since one long callback inflates its own loop's average.
    const double request_ms = std::min<double>(process_.request_ms, other->request_ms);
    const double here =
        static_cast<double>(process_.in_callback) + static_cast<double>(ahead) * request_ms;
    const double there =
        table.expected_wait(*other, request_ms) + (other->is_waiting ? 0 : request_ms);
    other = there < here * kClearly ? router_.allow(waiting[ahead], *other) : nullptr;
    if (!other || !registry_.hand_over(waiting[ahead], other->loop)) continue;
    registry_.loop_record().takeovers++;
    waiting.erase(waiting.begin() + static_cast<ptrdiff_t>(ahead));
  }
}

void Sentinel::shed(const std::vector<ConnectionRegistry::Idle>& waiting, Millis time) {
  auto requests = waiting | std::views::filter([](const ConnectionRegistry::Idle& connection) {
                    return connection.tracked->speaks_http();
                  });
  const std::vector arrivals(std::from_range,
                             requests | std::views::transform(&ConnectionRegistry::Idle::since));
  const size_t late = admission_.review(time, arrivals, started_, process_.in_callback);
  for (const ConnectionRegistry::Idle& request : requests | std::views::take(late)) {
    // A refusal from here closes the connection, and over TLS the next handshake would add to the
    // load. So that is left to the loop, which keeps the connection, unless it is blocked.
    if (!request.tracked->port().http && !admission_.is_blocked(process_.in_callback)) continue;
    if (is_spared(request)) continue;
    auto [socket, answer] = registry_.take(request, Refusals::kAnswer);
    if (!socket) continue;
    registry_.loop_record().sheds++;
    refusals_.refuse(std::move(socket), answer, time);
  }
  refusals_.linger(time);
}

bool Sentinel::is_spared(const ConnectionRegistry::Idle& request) {
  if (registry_.settings().shed_spare.empty()) return false;
  std::array<char, 2048> room;
  return shedder_.may_spare(registry_.peek(request, room));
}

// Moves up to a quarter of a busy loop's idle connections to a quieter one. Takeovers and restarts
// can gather keep-alive connections in one loop, and if their requests are cheap that loop is never
// behind, so relieve() would not move them.
void Sentinel::rebalance() {
  constexpr double kBusy = 0.6;
  constexpr double kMargin = 0.3;
  if (!registry_.has_other_loops() || process_.in_callback >= kBehind ||
      process_.utilisation < kBusy)
    return;
  int quota = (process_.connections + 2) / 4;
  for (const ConnectionRegistry::Idle& connection : registry_.idle()) {
    const int port = connection.tracked->port().id;
    const ProcessRecord* other = port >= 0 ? registry_.table().with_room(port, &process_) : nullptr;
    if (!other || other->utilisation > process_.utilisation - kMargin) continue;
    if (quota-- <= 0) return;
    registry_.hand_over(connection, other->loop);
  }
}

}  // namespace gyre::serve
