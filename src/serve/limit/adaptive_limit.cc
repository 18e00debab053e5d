#include "serve/limit/adaptive_limit.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace gyre::serve {
namespace {

// In multiples of Options::wait: the latency at which a limit starts, and the least that it keeps.
constexpr double kStartingLatency = 5;
constexpr double kLeastTarget = 2.5;
// The target, as a multiple of the latency with no queue. The rest keeps the dependency busy.
constexpr double kHeadroom = 1.7;
constexpr double kMildCut = 0.7;
// A cut has helped if it leaves less than this share of the latency.
constexpr double kHelped = 0.85;
// Probes are at least so many latencies apart.
constexpr double kProbeSpacing = 8;
// How long the lowest latency is remembered.
constexpr double kMemory = 10'000;
constexpr Millis kLeastCalm = 1000;

void approach(double& average, double value, double share) {
  average += (value - average) * (average == 0 ? 1 : share);
}

double since(Millis then, Millis time) { return static_cast<double>(time - then); }

}  // namespace

int AdaptiveLimit::limit() const {
  return is_in_force() ? std::max(static_cast<int>(std::lround(limit_)), 1) : 0;
}

double AdaptiveLimit::least_target() const {
  return kLeastTarget * static_cast<double>(options_->wait);
}

// A gap between the ends of slow requests that chance would not explain.
double AdaptiveLimit::silence() const { return 2 * std::max(target_, latency_); }

bool AdaptiveLimit::has_room(Millis time) {
  const double calm = since(std::max(last_refusal_, last_probe_), time);
  // After a probe, a slight overload takes some seconds to fill the queue again.
  const bool has_queue = is_proven_ && target_ <= least_target() && latency_ > target_ / 3;
  if (calm > std::max<double>(kLeastCalm, (has_queue ? 12 : 3) * target_)) {
    lapse();
    return true;
  }
  // The limit may be filled by requests that never end, and then only a new one can bring news.
  const bool is_stuck = since(std::max(last_sample_, last_admission_), time) > silence();
  const bool admits = in_flight_ < limit() || is_stuck;
  (admits ? last_admission_ : last_refusal_) = time;
  if (probe_ && admits && time > probe_->after.from &&
      (probe_->after.size < cohort_size() || time == probe_->after.to)) {
    probe_->after.size++;
    probe_->after.to = time;
  }
  return admits;
}

void AdaptiveLimit::learn(const Sample& sample) {
  const Millis time = sample.ended;
  // A quick request, such as one that a cache answers, says nothing of a queue. Nor does one whose
  // client gave up early.
  const double latency = since(sample.began, time);
  if (latency < options_->quick() || (!sample.was_answered && latency < kHelped * latency_)) {
    if (!is_in_force()) return;
    if (probe_ && probe_->after.has(sample)) probe_->after.size--;
    if (sample.was_answered && since(last_sample_, time) > silence()) lapse();
    return;
  }
  average(sample);
  if (!is_in_force()) return watch(sample);
  if (probe_) return measure(sample);

  limit_ = in_flight_at_start_ * std::min(target_ / latency_, 3.0);
  const auto period = static_cast<Millis>(
      std::bit_ceil(static_cast<uint64_t>(kProbeSpacing * std::max(latency_, least_target()))));
  const Millis into_period = (time + options_->clock_offset) % period;
  // A probe refuses requests, so there is none unless the limit has done so too.
  const bool is_due =
      time - into_period > last_probe_ && last_refusal_ > last_probe_ && into_period < period / 4;
  const bool is_astray = latency_ > 1.5 * target_ && sample.began > last_probe_;
  // The cut goes a little below what is thought to keep the dependency busy.
  if (is_due || is_astray)
    begin_probe(time, in_flight_at_start_, 0.8 * target_ / kHeadroom / latency_);
}

void AdaptiveLimit::average(const Sample& sample) {
  const double elapsed = since(std::exchange(last_sample_, sample.ended), sample.ended);
  approach(in_flight_lately_, in_flight_,
           std::min(elapsed / static_cast<double>(2 * options_->wait), 0.5));
  // The last probe has summed up those that began in it.
  if (is_in_force() && !probe_ && sample.began <= last_probe_) return;
  // They remember about half as many requests as are in flight.
  const double share = 1 / std::max(in_flight_at_start_ / 2, 3.0);
  const double latency = since(sample.began, sample.ended);
  if (sample.in_flight > 0) {
    approach(in_flight_at_start_, sample.in_flight, share);
  } else if (latency_ > 0) {
    in_flight_at_start_ *= 1 + (latency / latency_ - 1) * share;
  }
  approach(latency_, latency, share);
  approach(usual_latency_, latency_,
           latency_ < usual_latency_ ? 1 : std::min(elapsed / kMemory, 1.0));
}

void AdaptiveLimit::watch(const Sample& sample) {
  if (!sample.was_answered) return;
  const Millis time = sample.ended;
  const auto wait = static_cast<double>(options_->wait);
  const auto rise = trend_.add(time, sample.order, time - sample.began);
  if (rise && rise->to - rise->from >= wait) rise_ = *rise;
  const double usual = std::min(rise_.from, usual_latency_);
  if (latency_ < excused_latency_ / 2) excused_latency_ = 0;
  // A queue that is already shrinking was a burst.
  if (!sample.may_start || time > rise_.until || in_flight_ < 0.93 * in_flight_lately_) return;
  const double expected = in_flight_ / rise_.rate;
  const double most = std::max({kStartingLatency * wait, 2 * usual, 2 * excused_latency_});
  if (expected < most) return;

  target_ = std::max(least_target(), kHeadroom * usual);
  is_proven_ = false;
  last_refusal_ = last_admission_ = time;
  in_flight_at_start_ = rise_.rate * latency_;
  // The first cut is a mild one, since a dependency that slows steadily looks the same so far.
  begin_probe(time, in_flight_, kMildCut * std::max(most, rise_.to) / expected);
}

void AdaptiveLimit::lapse() {
  limit_ = 0;
  probe_.reset();
  trend_ = {};
  rise_ = {};
}

void AdaptiveLimit::begin_probe(Millis time, double in_flight, double share) {
  const double span = latency_ * std::max(0.25, 4 / in_flight_at_start_);
  probe_ = {.before = {.from = time - std::lround(span), .to = time},
            .in_flight_before = in_flight};
  cut(time, in_flight * std::min(share, kMildCut));
}

void AdaptiveLimit::cut(Millis time, double limit) {
  last_probe_ = time;
  probe_->after = {.from = time, .to = time};
  limit_ = std::max(limit, 1.0);
}

// Latencies that vary need more requests for the same certainty.
int AdaptiveLimit::cohort_size() const {
  const Cohort& known = probe_->before;
  const double variance = known.ended > 1 ? std::pow(known.error(), 2) * known.ended : 0;
  return std::clamp(std::max(limit() / 3, static_cast<int>(std::min(200 * variance, 24.0))), 4,
                    128);
}

void AdaptiveLimit::Cohort::add(double latency) {
  ended++;
  total += latency;
  squares += latency * latency;
}

double AdaptiveLimit::Cohort::error() const {
  return std::sqrt(std::max(squares / (total * mean()) - 1, 0.0) / ended);
}

void AdaptiveLimit::measure(const Sample& sample) {
  const Millis time = sample.ended;
  for (Cohort* cohort : {&probe_->before, &probe_->after}) {
    if (!cohort->has(sample)) continue;
    cohort->add(since(sample.began, time));
    cohort->unanswered += sample.was_answered ? 0 : 1;
  }
  Cohort& after = probe_->after;
  if (after.size < cohort_size() || sample.began <= after.from) return;
  // A few may take very long, or never end. They count with their age so far.
  const double age = since(after.to, time);
  if (after.ended < 0.95 * after.size && age < 3 * latency_) return;
  while (after.ended < after.size) after.add(age);
  conclude(time, sample.is_shared);
}

void AdaptiveLimit::conclude(Millis time, bool is_shared) {
  Probe& probe = *probe_;
  // The dependency may still be working for clients that have gone.
  if (2 * probe.after.unanswered > probe.after.ended) return cut(time, limit_ / 2);

  const double latency = probe.after.mean();
  const double target = kHeadroom * latency;
  const double before = probe.before.ended > 0 ? probe.before.mean() : latency_;
  const double doubt = 1.5 * probe.after.error();
  if (latency * (1 + doubt) < kHelped * before) {
    is_proven_ = true;
    const bool is_as_thought = target > 0.9 * target_ && target < 1.25 * target_;
    if (target < least_target() || is_as_thought) return end_probe(time, latency, limit());
    probe = {.before = probe.after, .in_flight_before = limit_, .has_helped = true};
    return cut(time, limit_ * std::clamp(0.8 * target_ / target, 0.25, 0.5));
  }
  // Others may have been slower to cut, or the capacity may just have fallen.
  const bool is_unclear =
      is_shared || (is_proven_ && latency > 1.15 * before) || latency * (1 - doubt) < 0.92 * before;
  if (++probe.failures == 1 && is_unclear && !probe.has_helped && target >= least_target()) {
    if (latency > before) probe.before = probe.after;
    return cut(time, limit_ / 2);
  }
  if (is_proven_) return end_probe(time, latency, probe.in_flight_before);
  excused_latency_ = latency;
  lapse();
}

// So many may be in flight with no queue to speak of, and then take so long.
void AdaptiveLimit::end_probe(Millis time, double latency, double in_flight) {
  latency_ = latency;
  in_flight_at_start_ = in_flight;
  target_ = std::max(least_target(), kHeadroom * latency);
  limit_ = in_flight * std::min(target_ / latency, 3.0);
  last_probe_ = time;
  probe_.reset();
}

}  // namespace gyre::serve
