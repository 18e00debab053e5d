#include "serve/loop/sentinel.h"

#include <poll.h>

#include <algorithm>
#include <csignal>
#include <ranges>

#include "io/thread.h"

namespace gyre::serve {
namespace {

constexpr int kTick = 4;
// A loop is behind if it has not looked for events for this long, or has this much work waiting.
constexpr Millis kBehind = 8;
constexpr Millis kPeriod = 250;
// A program that has not listened by now may not be a server.
constexpr Millis kSettledWithoutPorts = 1000;

}  // namespace

Millis Sentinel::Stillness::update(uint64_t new_count, bool resting, Millis time) {
  if (std::exchange(count, new_count) != new_count || resting) since = time;
  return time - since;
}

Sentinel::Sentinel(Station& station, Watchdog& watchdog, io::Heartbeat& heartbeat, int lifeline,
                   Hooks hooks)
    : station_(station),
      seat_(station.seat()),
      watchdog_(watchdog),
      heartbeat_(heartbeat),
      lifeline_(lifeline),
      hooks_(std::move(hooks)),
      admission_(station.settings().shed),
      thread_(
          io::start_thread("gyre sentinel", [this](const std::stop_token& stop) { run(stop); })) {}

void Sentinel::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    pollfd supervisor{.fd = lifeline_};
    if (poll(&supervisor, 1, kTick) > 0) kill(getpid(), SIGKILL);
    const Millis time = now();
    tick(time, time - time_.exchange(time));
  }
}

void Sentinel::tick(Millis time, Millis elapsed) {
  const Settings& settings = station_.settings();
  const bool resting = heartbeat_.waiting();
  const Millis in_callback = callback_.update(heartbeat_.beats(), resting, time);
  const Millis delay = round_.update(heartbeat_.rounds(), resting, time);
  seat_.resting = resting;
  seat_.in_callback = in_callback;
  seat_.behind = delay >= kBehind || seat_.backlog * seat_.request_ms >= kBehind;

  follow_phase(time);
  measure(time, elapsed, delay);
  const bool takeover = settings.loops > 1 && !settings.sticky;
  std::vector<Station::Idle> waiting;
  if (seat_.behind && (takeover || settings.shed > 0)) {
    station_.park_arrivals();
    waiting = station_.waiting(time);
    if (takeover) relieve(waiting);
  }
  seat_.backlog = static_cast<int>(waiting.size());
  if (settings.shed > 0) shed(waiting, time);
  // Work that has begun comes before new requests, or those that are admitted would be late as
  // well.
  if (delay > 0 && (settings.shed > 0 || settings.loops > 0)) heartbeat_.ask_for_break();
  watchdog_.observe(callback_.count, in_callback);
}

void Sentinel::follow_phase(Millis time) {
  Phase phase = seat_.phase;
  if (phase == Phase::kStarting) {
    if (time - born_ >= kSettledWithoutPorts) note_listening();
    // It has started once the callback that listened has returned without throwing.
    const uint64_t round = last_starting_round_;
    if (round != kNever && (heartbeat_.waiting() || heartbeat_.rounds() > round)) {
      seat_.phase.compare_exchange_strong(phase, Phase::kServing);
    }
  } else if (phase != Phase::kServing) {
    if (!std::exchange(told_to_leave_, true)) hooks_.on_told_to_leave(phase);
    if (phase == Phase::kRetiring) station_.evacuate();
  }
}

void Sentinel::measure(Millis time, Millis elapsed, Millis delay) {
  if (!seat_.resting) period_.busy += elapsed;
  Millis& longest = period_.delays[period_.number % period_.delays.size()];
  longest = std::max(longest, delay);
  seat_.delay = std::ranges::max(period_.delays);
  if (time - period_.began < kPeriod) return;

  station_.slot().busy_ms += period_.busy;
  const uint64_t started = started_;
  if (const uint64_t requests = started - std::exchange(period_.started, started)) {
    seat_.request_ms = static_cast<double>(period_.busy) / static_cast<double>(requests);
  }
  seat_.utilisation = static_cast<double>(std::exchange(period_.busy, 0)) /
                      static_cast<double>(time - std::exchange(period_.began, time));
  const size_t place = ++period_.number % period_.delays.size();
  period_.delays[place] = 0;
  if (place == 1) hooks_.every_second();
  if (!station_.settings().sticky) rebalance();
}

// Hands over the latest requests, and removes them from `waiting`, for as long as they would start
// sooner elsewhere. It must be clearly sooner, or busy loops would pass their queues back and
// forth.
void Sentinel::relieve(std::vector<Station::Idle>& waiting) {
  constexpr double kClearly = 0.75;
  const Board& board = station_.board();
  for (size_t ahead = waiting.size(); ahead-- > 0;) {
    const int port = waiting[ahead].ticket->port().id;
    const Seat* other = port >= 0 ? board.soonest(port, seat_) : nullptr;
    if (!other) continue;
    // One long callback inflates its own loop's figure.
    const double request_ms = std::min<double>(seat_.request_ms, other->request_ms);
    const double here =
        static_cast<double>(seat_.in_callback) + static_cast<double>(ahead) * request_ms;
    const double there =
        board.expected_wait(*other, request_ms) + (other->resting ? 0 : request_ms);
    if (there >= here * kClearly || !station_.hand_over(waiting[ahead], other->slot)) continue;
    station_.slot().takeovers++;
    waiting.erase(waiting.begin() + static_cast<ptrdiff_t>(ahead));
  }
}

void Sentinel::shed(const std::vector<Station::Idle>& waiting, Millis time) {
  auto requests = waiting | std::views::filter([](const Station::Idle& connection) {
                    return connection.ticket->port().http;
                  });
  const std::vector arrivals(std::from_range,
                             requests | std::views::transform(&Station::Idle::since));
  const size_t late = admission_.review(time, arrivals, started_);
  for (const Station::Idle& request : requests | std::views::take(late)) {
    if (Fd connection = station_.take(request)) {
      station_.slot().sheds++;
      refusals_.refuse(std::move(connection), time);
    }
  }
  refusals_.linger(time);
}

// Takeover and restarts leave keep-alive connections in one place, and cheap requests never make a
// loop fall behind, however many there are.
void Sentinel::rebalance() {
  constexpr double kBusy = 0.6;
  constexpr double kMargin = 0.3;
  if (station_.settings().loops < 2 || seat_.in_callback >= kBehind || seat_.utilisation < kBusy)
    return;
  int quota = (seat_.connections + 2) / 4;
  for (const Station::Idle& connection : station_.idle()) {
    const int port = connection.ticket->port().id;
    const Seat* other = port >= 0 ? station_.board().with_room(port, &seat_) : nullptr;
    if (!other || other->utilisation > seat_.utilisation - kMargin) continue;
    if (quota-- <= 0) return;
    station_.hand_over(connection, other->slot);
  }
}

}  // namespace gyre::serve
