#include "serve/routes/keeper.h"

#include <algorithm>
#include <format>
#include <ranges>

#include "serve/log.h"
#include "serve/topics.h"
#include "serve/words.h"

namespace gyre::serve {
namespace {

using Route = RouteLearner::Route;

constexpr Millis kReviewEvery = 250;
// For this long after a slow request, the bulkhead takes no others.
constexpr Millis kActiveFor = 10'000;

bool is_brief(const Route& route) {
  return !route.is_named && route.usual_block() < Bulkhead::kLongBlock;
}

}  // namespace

BulkheadKeeper::BulkheadKeeper(io::Loop& loop, LoopTable& table, const Settings& settings,
                               OnRoutes on_routes)
    : table_(table),
      on_routes_(std::move(on_routes)),
      learner_(settings.slow_routes, settings.bulkheads),
      timer_(loop, [this] { review(); }) {
  if (settings.slow_routes.empty()) return;
  begin_reviews();
  publish();
}

void BulkheadKeeper::begin_reviews() {
  if (std::exchange(is_reviewing_, true)) return;
  period_ = {};
  responses_ = count_responses();
  timer_.start(kReviewEvery, kReviewEvery);
}

void BulkheadKeeper::on_news(std::string_view news) {
  if (take_until(news, '\n') != topic::kBlock) return;
  const bool is_new = take_until(news, ' ') == "new";
  const Millis duration = parse_number<Millis>(take_until(news, ' ')).value_or(0);
  collect_requests();
  const Route* route = learner_.on_block(now(), {std::string(news), duration, is_new});
  if (!route) return;
  begin_reviews();
  learner_.review(now());
  if (route->is_slow) (is_brief(*route) ? period_.brief_blocks : period_.long_blocks) += duration;
  if (confines(*route)) active_until_ = now() + kActiveFor;
  publish();
}

void BulkheadKeeper::collect_requests() {
  for (const auto& [place, route] : std::views::enumerate(learner_.routes())) {
    const uint64_t count = table_.routes().requests[place].exchange(0);
    if (!route || count == 0) continue;
    learner_.on_requests(static_cast<int>(place), count);
    if (route->is_slow) period_.slow_requests += count;
    if (confines(*route)) active_until_ = now() + kActiveFor;
  }
}

void BulkheadKeeper::review() {
  collect_requests();
  learner_.review(now());
  const Millis elapsed = std::max<Millis>(now() - period_.began, 1);
  plan_ = bulkhead_.review(elapsed, measure(elapsed), static_cast<int>(usable_loops().size()));
  period_ = {};
  publish();
  is_reviewing_ = learner_.list().used != 0;
  if (!is_reviewing_) timer_.stop();
}

Bulkhead::Traffic BulkheadKeeper::measure(Millis elapsed) {
  const auto share_of_time = [&](auto amount) {
    return static_cast<double>(amount) / static_cast<double>(elapsed);
  };
  double busy = 0;
  double busy_in_bulkhead = 0;
  for (const ProcessRecord& process : table_.processes()) {
    if (process.phase() != Phase::kServing) continue;
    busy += process.utilisation;
    if (process.reserved) busy_in_bulkhead += process.utilisation;
  }
  Bulkhead::Traffic traffic{.long_work = share_of_time(period_.long_blocks),
                            .brief_work = share_of_time(period_.brief_blocks)};
  // A route that was named by hand may be costly without ever blocking.
  if (learner_.list().named != 0)
    traffic.long_work = std::max(traffic.long_work, busy_in_bulkhead - traffic.brief_work);
  // It may be negative for one period, because blocks are reported in pieces.
  traffic.other_work = busy - traffic.long_work - traffic.brief_work;
  const uint64_t before = std::exchange(responses_, count_responses());
  traffic.requests = 1000 * share_of_time(responses_ - before);
  traffic.slow_requests = 1000 * share_of_time(period_.slow_requests);
  return traffic;
}

uint64_t BulkheadKeeper::count_responses() const {
  uint64_t count = 0;
  for (const LoopRecord& loop : table_.all_loops()) {
    for (const Counter& of_class : loop.statuses) count += of_class;
  }
  return count;
}

// The highest first. Those make the bulkhead, since programs tend to give loop 0 other duties.
std::vector<int> BulkheadKeeper::usable_loops() const {
  std::vector<int> loops;
  for (const ProcessRecord& process : table_.processes()) {
    if (process.phase() == Phase::kServing) loops.push_back(process.loop);
  }
  // With nothing to divide, the plan is for when all are up.
  if (loops.size() < 2)
    loops.assign_range(std::views::iota(0, static_cast<int>(table_.loops().size())));
  std::ranges::sort(loops, std::greater());
  return loops;
}

bool BulkheadKeeper::confines(const Route& route) const {
  if (!route.is_slow || table_.loops().size() < 2) return false;
  return route.is_named || (plan_.confines_learnt && (plan_.confines_brief || !is_brief(route)));
}

void BulkheadKeeper::publish() {
  RouteList list = learner_.list();
  for (const auto& [place, route] : std::views::enumerate(learner_.routes())) {
    if (route && confines(*route)) list.confined |= RouteList::Places{1} << place;
  }
  const std::vector<int> loops = usable_loops();
  const auto inside = std::span(loops).first(
      list.confined != 0 ? std::clamp<size_t>(plan_.loops, 1, loops.size() - 1) : 0);
  for (const auto& [index, loop] : std::views::enumerate(table_.all_loops()))
    loop.in_bulkhead = std::ranges::contains(inside, index);
  for (ProcessRecord& process : table_.processes()) {
    process.reserved =
        table_.loop(process.loop).in_bulkhead && plan_.is_exclusive && now() < active_until_;
  }
  table_.routes().is_exclusive = plan_.is_exclusive;
  table_.routes().publish(list);
  tell_operator();
}

void BulkheadKeeper::tell_operator() {
  std::vector<SlowRoute> slow;
  for (const std::optional<Route>& route : learner_.routes()) {
    if (!route || !route->is_slow) continue;
    // Texts are cut short, so two may be the same, and metrics must not have a series twice.
    auto shown = std::ranges::find(slow, route->text, &SlowRoute::text);
    if (shown == slow.end()) shown = slow.insert(shown, {route->text, route->is_named});
    shown->is_confined |= confines(*route);
    shown->usual_block = std::max(shown->usual_block, route->usual_block());
    shown->requests += route->total_requests;
    shown->blocks += route->total_blocks;
    if (route->is_named || !confines(*route) || !announced_.insert(route->text).second) continue;
    log(std::format("{} blocks its loop, so its requests are kept apart from the others",
                    route->text),
        {"slow-route"});
  }
  std::erase_if(announced_, [&](const std::string& text) {
    if (std::ranges::contains(slow, text, &SlowRoute::text)) return false;
    log(text + " is no longer taken to be slow", {"slow-route-forgotten"});
    return true;
  });
  on_routes_(std::move(slow));
}

}  // namespace gyre::serve
