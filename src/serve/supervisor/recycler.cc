#include "serve/supervisor/recycler.h"

#include <algorithm>
#include <format>
#include <utility>
#include <vector>

namespace gyre::serve {
namespace {

constexpr double kMegabyte = 1 << 20;

// From this share of its limit V8 collects ever more often, and gives up if that frees too little.
constexpr double kHeapMark = 0.8;
// A smaller heap is left alone, however fast it grows: caches fill in that way.
constexpr double kSmallHeap = 1.0 / 3;
// The rest of a container is for the kernel, the supervisor and the pages of the executable.
constexpr double kContainerMark = 0.9;
constexpr double kContainerFull = 0.95;

// What a process loads this soon after it begins to serve is part of its start.
constexpr Millis kSettling = 2000;
// One that is over the threshold this soon may simply be that large, so it is given more room.
constexpr Millis kWarmUp = 60'000;
constexpr double kRoomOverSettled = 1.5;

// A candidate's probation in the Lifecycle, and a short drain.
constexpr Millis kHandOver = 500;
// For how long a measurement of a heap is good.
constexpr Millis kRecent = 500;
constexpr Millis kShrinkAgain = 1000;
constexpr Millis kShrinkUnchanged = 30'000;
constexpr Millis kFirstBackOff = 1000;
constexpr Millis kLongestBackOff = 60'000;

std::string megabytes(double bytes) { return std::format("{:.0f} MB", bytes / kMegabyte); }

std::string describe_rate(double rate) {
  const double a_second = rate * 1000;
  return a_second >= kMegabyte ? megabytes(a_second) + " a second"
                               : megabytes(a_second * 3600) + " an hour";
}

}  // namespace

void Recycler::review(Millis time, std::span<const Usage> processes) {
  time_ = time;
  staying_ = leaving_ = 0;
  std::erase_if(watches_, [&](const auto& each) {
    return !std::ranges::contains(processes, each.first, &Usage::id);
  });
  for (const Usage& usage : processes) follow(usage);
  for (Watch* watch : serving()) {
    measure_heap(*watch);
    check_threshold(*watch);
  }
  end_drain_if_full();
  if (!relieve_container() && !relieve_heaps()) relieve_threshold();
  for (auto& [id, watch] : watches_) watch.has_shrunk = false;
}

void Recycler::follow(const Usage& usage) {
  (usage.phase > Phase::kServing ? leaving_ : staying_) += usage.own;
  if (usage.phase != Phase::kServing && !watches_.contains(usage.id)) return;
  const auto [place, is_new] = watches_.try_emplace(usage.id);
  Watch& watch = place->second;
  watch.now = usage;
  if (is_new) {
    watch.since = time_;
    watch.first_own = fresh_ = usage.own;
    watch.heap_when_collected = usage.heap;
    turn_ = usage.age + kHandOver;
  }
  if (time_ - watch.since < kSettling) {
    watch.settled_heap = usage.heap;
    watch.settled_resident = usage.resident;
  }
  if (is_new || usage.live_heap != watch.heap.size()) {
    watch.heap.add(time_, usage.live_heap, usage.heap_limit);
  }
  const double share = allowed_ / static_cast<double>(watches_.size());
  watch.own.add(time_, std::max(usage.own, watch.own.size()), share);
}

std::vector<Recycler::Watch*> Recycler::serving() {
  std::vector<Watch*> found;
  for (auto& [id, watch] : watches_) {
    if (watch.now.phase == Phase::kServing && !watch.now.is_paused && id != replacing_) {
      found.push_back(&watch);
    }
  }
  return found;
}

// The time to allow for that many replacements. A start or a leak may be worse than the last.
double Recycler::lead_time(size_t turns) const {
  return 1.5 * static_cast<double>(turn_) * static_cast<double>(turns);
}

// Measuring.

// A program that starts with a heap that is nearly full may still use half of what is left.
double Recycler::heap_mark(const Watch& watch) const {
  const double limit = watch.now.heap_limit;
  return std::max(kHeapMark * limit, (std::min(watch.settled_heap, limit) + limit) / 2);
}

// V8 may let a heap grow halfway to its limit between collections, which is too seldom to tell a
// leak's rate in time. But a collection slows its loop for a millisecond for each megabyte, so
// more come only while the heap reaches heights that the known rate does not explain.
void Recycler::measure_heap(Watch& watch) {
  const Usage& now = watch.now;
  if (!now.is_server || now.heap_limit == 0) return;
  const double room = now.heap_limit - now.live_heap;
  const double expected = std::max(watch.heap_when_collected, watch.heap.estimate(time_, now.heap));
  const bool is_at_new_height = now.heap >= expected + room / 5;
  const bool may_have_risen_again = watch.heap.is_in_doubt() &&
                                    now.live_heap >= now.heap_limit / 5 &&
                                    now.heap >= now.live_heap + room / 8;
  if (is_at_new_height || may_have_risen_again) collect(watch);
}

void Recycler::collect(Watch& watch) {
  if (time_ - std::max(watch.collected_at, watch.heap.measured_at()) < kRecent) return;
  watch.collected_at = time_;
  watch.heap_when_collected = std::max(watch.heap_when_collected, watch.now.heap);
  world_.collect(watch.now.id);
}

// Garbage that comes back to the same height is seldom collected again.
void Recycler::shrink(Watch& watch) {
  const bool is_news = watch.first_excess || watch.now.resident > 1.02 * watch.resident_when_shrunk;
  const Millis wait = is_news ? kShrinkAgain : kShrinkUnchanged;
  if (watch.shrunk_at && time_ - *watch.shrunk_at < wait) return;
  watch.shrunk_at = time_;
  watch.resident_when_shrunk = watch.now.resident;
  world_.shrink(watch.now.id);
}

void Recycler::on_shrunk(int id) {
  const auto found = watches_.find(id);
  if (found != watches_.end()) found->second.has_shrunk = true;
}

// It must be over the threshold twice running, since one request may hold much for a moment.
void Recycler::check_threshold(Watch& watch) {
  const double resident = watch.now.resident;
  const Millis served = time_ - watch.since;
  if (threshold_ == 0 || watch.is_over || served < kSettling) return;
  const bool is_early = served < kWarmUp;
  const double ceiling = is_early || watch.was_over_early
                             ? std::max(threshold_, kRoomOverSettled * watch.settled_resident)
                             : threshold_;
  if (is_early && resident >= threshold_) watch.was_over_early = true;
  if (resident < ceiling) return watch.first_excess.reset();
  if (!watch.has_shrunk) return shrink(watch);

  const std::optional<double> first = std::exchange(watch.first_excess, resident);
  if (!first) return;
  if (!is_early || resident >= *first + kMegabyte || std::exchange(watch.was_found_steady, true)) {
    watch.is_over = true;
  } else {
    watch.settled_resident = resident;
  }
}

// Choosing.

// Loops take turns, so the one with the least time goes as soon as any would be late for its turn.
bool Recycler::relieve_heaps() {
  std::vector<std::pair<double, Watch*>> queue;
  for (Watch* watch : serving()) {
    if (!watch->now.is_server || watch->now.heap_limit == 0 || !watch->heap.is_lasting()) continue;
    const double room = heap_mark(*watch) - watch->heap.estimate(time_, watch->now.heap);
    const double rate = watch->heap.rate(time_, watch->now.heap);
    if (room <= 0 || rate > 0) queue.emplace_back(room <= 0 ? room : room / rate, watch);
  }
  std::ranges::stable_sort(queue, {}, &std::pair<double, Watch*>::first);
  bool is_due = false;
  for (size_t place = 0; place < queue.size(); place++) {
    is_due |= queue[place].first <= lead_time(place + 1);
  }
  if (!is_due) return false;

  Watch& first = *queue.front().second;
  const Usage& now = first.now;
  if (first.heap.estimate(time_, now.heap) < kSmallHeap * now.heap_limit) return false;
  // A heap that has hardly changed since it was measured needs no new measurement.
  const bool is_known =
      time_ - first.heap.measured_at() <= kRecent || now.live_heap >= heap_mark(first);
  if (!is_known) {
    if (has_turn()) collect(first);
    return true;
  }
  return take_turn(first, std::format("its heap holds {} of at most {}, and grows by {}",
                                      megabytes(now.live_heap), megabytes(now.heap_limit),
                                      describe_rate(first.heap.rate(time_, now.heap))));
}

// The loops share the container, so the largest of those that grow makes room for all. That takes
// two turns: one for its successor to start, and one for it to drain.
bool Recycler::relieve_container() {
  double rate = 0;
  Watch* largest = nullptr;
  for (Watch* watch : serving()) {
    rate += watch->own.rate(time_, watch->own.size());
    // One that has not doubled may be only warming up, and its successor would soon be as large.
    const bool has_leaked =
        watch->now.is_server && watch->own.is_lasting() && watch->now.own >= 2 * watch->first_own;
    // The one that was asked to shrink stays the choice, though another is now a little larger.
    const auto rank = [](const Watch* each) { return std::pair(each->has_shrunk, each->now.own); };
    if (has_leaked && (!largest || rank(watch) > rank(largest))) largest = watch;
  }
  const double expected = staying_ + fresh_ + rate * (lead_time(2) + kShrinkAgain);
  if (!largest || expected < kContainerMark * allowed_ || !has_turn()) return false;
  if (!largest->has_shrunk) {
    shrink(*largest);
    return false;
  }
  return take_turn(
      *largest, std::format("it has grown to {}, and the loops have {} of the {} that gyre may use",
                            megabytes(largest->now.own), megabytes(staying_), megabytes(allowed_)));
}

bool Recycler::relieve_threshold() {
  Watch* largest = nullptr;
  for (Watch* watch : serving()) {
    if (watch->is_over && (!largest || watch->now.resident > largest->now.resident))
      largest = watch;
  }
  return largest &&
         take_turn(*largest, std::format("it has {} of resident memory, and --recycle-memory is {}",
                                         megabytes(largest->now.resident), megabytes(threshold_)));
}

// Acting.

bool Recycler::has_turn() const {
  return replacing_ == 0 && time_ >= next_turn_ && world_.may_replace();
}

bool Recycler::take_turn(Watch& watch, const std::string& reason) {
  if (!has_turn()) return true;
  if (staying_ + leaving_ + fresh_ <= allowed_) {
    replacing_ = watch.now.id;
    world_.replace(replacing_, "is being recycled: " + reason);
  } else if (leaving_ == 0 && !std::exchange(watch.was_refused_room, true)) {
    world_.warn(watch.now.id,
                std::format("cannot be recycled, as there is no room for the {} that another "
                            "process needs: {}",
                            megabytes(fresh_), reason));
  }
  return true;
}

void Recycler::on_replaced(bool succeeded) {
  const auto found = watches_.find(std::exchange(replacing_, 0));
  if (found != watches_.end()) found->second.was_replaced = succeeded;
  back_off_ = succeeded ? 0 : std::clamp(back_off_ * 2, kFirstBackOff, kLongestBackOff);
  next_turn_ = time_ + back_off_;
}

// The kernel would choose a victim of its own, or kill the whole container.
void Recycler::end_drain_if_full() {
  if (staying_ + leaving_ < kContainerFull * allowed_) return;
  for (auto& [id, watch] : watches_) {
    if (!std::exchange(watch.was_replaced, false)) continue;
    return world_.cut_short(id, std::format("cannot finish draining: the loops have {} of the {} "
                                            "that gyre may use",
                                            megabytes(staying_ + leaving_), megabytes(allowed_)));
  }
}

}  // namespace gyre::serve
