#include "serve/loop/sentinel.h"

#include <poll.h>

#include <algorithm>
#include <csignal>
#include <ranges>

#include "serve/thread.h"

namespace gyre::serve {
namespace {

constexpr int kTick = 4;
// A loop that has not looked for events for this long is behind.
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
      thread_(start_thread("gyre sentinel", [this](const std::stop_token& stop) { run(stop); })) {}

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
  seat_.stuck = in_callback >= kBehind;

  follow_phase(time);
  measure(time, elapsed, delay);
  const bool takeover = settings.loops > 1 && !settings.sticky;
  std::vector<Station::Idle> waiting;
  if (delay >= kBehind && (takeover || settings.shed > 0)) {
    station_.park_arrivals();
    waiting = station_.waiting(time);
    if (takeover) relieve(waiting);
  }
  if (settings.shed > 0) {
    // Work that has begun comes before new requests, or those admitted would be late as well.
    if (delay > 0) heartbeat_.ask_for_break();
    shed(waiting, time);
  }
  watchdog_.observe(callback_.count, in_callback);
}

void Sentinel::follow_phase(Millis time) {
  Phase phase = seat_.phase;
  if (phase == Phase::kStarting) {
    // It has started once the callback that listened has returned without throwing.
    if (!listening_round_ && (seat_.listening || time - born_ >= kSettledWithoutPorts)) {
      listening_round_ = heartbeat_.rounds();
    }
    if (listening_round_ && (heartbeat_.waiting() || heartbeat_.rounds() != *listening_round_)) {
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
  seat_.utilisation = static_cast<double>(std::exchange(period_.busy, 0)) /
                      static_cast<double>(time - std::exchange(period_.began, time));
  const size_t place = ++period_.number % period_.delays.size();
  period_.delays[place] = 0;
  if (place == 1) hooks_.every_second();
  if (!station_.settings().sticky) rebalance();
}

// Removes from `waiting` those that it hands over.
void Sentinel::relieve(std::vector<Station::Idle>& waiting) {
  // A loop that is only busy shares its queue with one that has nothing to do.
  size_t quota = seat_.stuck ? waiting.size() : (waiting.size() + 1) / 2;
  std::erase_if(waiting, [&](const Station::Idle& connection) {
    const int port = connection.ticket->port().id;
    const Seat* other = quota > 0 && port >= 0 ? station_.board().with_room(port, &seat_) : nullptr;
    if (!other || !(seat_.stuck || other->resting)) return false;
    if (!station_.hand_over(connection, other->slot)) return false;
    station_.slot().takeovers++;
    quota--;
    return true;
  });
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
  if (station_.settings().loops < 2 || seat_.stuck || seat_.utilisation < kBusy) return;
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
