#include "serve/loop/shedder.h"

#include <algorithm>

#include "io/heartbeat.h"
#include "serve/loop/admission.h"
#include "serve/routes/shape.h"
#include "serve/words.h"

namespace gyre::serve {
namespace {

Millis time_of_day() {
  using namespace std::chrono;
  return duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count();
}

}  // namespace

Shedder::Shedder(const Settings& settings, const LoopTable& table, const ProcessRecord& process)
    : settings_(settings), table_(table), process_(process) {
  if (settings.shed > 0)
    limits_.emplace(AdaptiveLimit::Options{settings.shed, time_of_day() - now()}, table.alarms());
}

std::optional<uint64_t> Shedder::admit(std::string_view method, std::string_view target,
                                       bool may_be_late, Millis time) {
  const int most = settings_.max_in_flight;
  const bool is_full = most > 0 && process_.in_flight.load(std::memory_order_relaxed) >= most;
  if (!limits_) return is_full && !spares(target) ? std::nullopt : std::optional<uint64_t>(0);

  const Rounds rounds = rounds_.load(std::memory_order_relaxed);
  const bool is_late = may_be_late && rounds.is_overloaded &&
                       rounds.estimate_wait(io::heartbeat.rounds()) > settings_.shed;
  const uint64_t shape = shape_of(method, target).hash();
  limits_->set_has_other_loops(table_.loops().size() > 1);
  const int limit = is_full || is_late ? 0 : limits_->limit_against(shape, time);
  if ((!is_full && !is_late && limit == 0) || spares(target)) return shape;
  if (limit > 0) {
    last_limit_.store(limit, std::memory_order_relaxed);
    last_limited_.store(time, std::memory_order_relaxed);
  }
  return std::nullopt;
}

void Shedder::note_batch(size_t requests) {
  const uint64_t round = io::heartbeat.rounds();
  if (batches_.outgrows(round, requests)) outgrown_round_.store(round, std::memory_order_relaxed);
}

int Shedder::limit_in_force(Millis time) const {
  const int limit = last_limit_;
  return limit > 0 && time - last_limited_ < kPatience ? limit : settings_.max_in_flight;
}

bool Shedder::spares(std::string_view target) const {
  return std::ranges::contains(settings_.shed_spare, path_of(target));
}

bool Shedder::may_spare(std::string_view start) const {
  // Empty lines may come before a request (RFC 9112, 2.2).
  start.remove_prefix(std::min(start.size(), start.find_first_not_of("\r\n")));
  take_until(start, ' ');
  const size_t end = start.find_first_of(" ?");
  if (end != std::string_view::npos) return spares(start.substr(0, end));
  return std::ranges::any_of(settings_.shed_spare,
                             [&](const std::string& path) { return path.starts_with(start); });
}

}  // namespace gyre::serve
