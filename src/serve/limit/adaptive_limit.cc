#include "serve/limit/adaptive_limit.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace gyre::serve {
namespace {

// Starting. A limit starts when a new request would take so many times Options::wait, and so many
// times the usual latency.
constexpr double kStartingWaits = 5;
constexpr double kStartingRise = 2;
// A latency of so many times the recent one is a jump, and no part of a trend.
constexpr double kJump = 4;
// With less than this share of its recent length, a queue is shrinking.
constexpr double kShrinking = 0.93;
// How long the usual latency is remembered.
constexpr double kMemory = 10'000;

// The target is so many times the latency with no queue, which keeps the dependency busy, and at
// least so many times Options::wait.
constexpr double kHeadroom = 1.7;
constexpr double kLeastTargetWaits = 2.5;
// The limit is at most so many times the requests that were in flight.
constexpr double kMostGrowth = 3;

// Probes are at least so many latencies apart. They begin in this first share of their period, when
// the latency is near the target, or at any time when it is far above.
constexpr double kProbeSpacing = 8;
constexpr double kProbeOpening = 0.25;
constexpr double kNearTarget = 0.7;
constexpr double kFarAboveTarget = 1.5;
// A cut aims at this share of what is thought to keep the dependency busy. A probe's first cut
// leaves at most the mild share of the limit, and its later ones between the other two.
constexpr double kUndercut = 0.8;
constexpr double kMildCut = 0.7;
constexpr double kFurtherCut = 0.5;
constexpr double kDeepestCut = 0.25;
// The latency after a cut, as a share of that before, give or take so many standard errors.
constexpr double kHelped = 0.85;
constexpr double kMayHaveHelped = 0.92;
constexpr double kWorsened = 1.15;
constexpr double kDoubt = 1.5;
// A probe confirms the target if it finds one between these multiples of it.
constexpr double kLeastConfirming = 0.9;
constexpr double kMostConfirming = 1.25;

// A cohort has this share of the limit, or enough to bring its standard error down to the wanted
// one, within bounds.
constexpr double kCohortShare = 1.0 / 3;
constexpr double kWantedError = 0.0707;
constexpr int kSmallestCohort = 4;
constexpr double kLargestCohortForError = 24;
constexpr int kLargestCohort = 128;
// The cohort before a cut spans at least this share of a latency.
constexpr double kLeastCohortSpan = 0.25;
// A cohort is judged when this share of it has ended, or after so many latencies.
constexpr double kCohortQuorum = 0.95;
constexpr double kCohortPatience = 3;

// A limit lapses when it has refused nothing for this long, and for so many latencies. That takes
// more while a queue remains, which is when the latency is above this share of the target.
constexpr double kLeastCalm = 1000;
constexpr double kCalmLatencies = 3;
constexpr double kCalmLatenciesWithQueue = 12;
constexpr double kQueueRemains = 1.0 / 3;

// Moves a moving average. Its first value is taken whole.
void approach(double& average, double value, double share) {
  average += (value - average) * (average == 0 ? 1 : share);
}

double since(Millis then, Millis time) { return static_cast<double>(time - then); }

}  // namespace

int AdaptiveLimit::limit() const {
  return is_in_force() ? std::max(static_cast<int>(std::lround(limit_)), 1) : 0;
}

double AdaptiveLimit::unqueued_latency() const { return target_ / kHeadroom; }

double AdaptiveLimit::least_target() const {
  return kLeastTargetWaits * static_cast<double>(options_->wait);
}

// A gap between the ends of slow requests that chance would not explain.
double AdaptiveLimit::silence() const { return 2 * std::max(target_, latency_); }

bool AdaptiveLimit::has_room(Millis time) {
  const double calm = since(std::max(last_refusal_, last_probe_), time);
  // After a probe, a slight overload takes some seconds to fill the queue again.
  const bool has_queue =
      is_proven_ && target_ <= least_target() && latency_ > kQueueRemains * target_;
  const double latencies = has_queue ? kCalmLatenciesWithQueue : kCalmLatencies;
  if (calm > std::max(kLeastCalm, latencies * std::max(target_, latency_))) {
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
  // A dependency that suddenly becomes slower falls silent, and then answers far later than before.
  // A queue grows by degrees.
  if (latency > kJump * latency_ && since(last_sample_, time) > latency / 2) trend_ = {};
  average(sample);
  if (!is_in_force()) return watch(sample);
  if (probe_) return measure(sample);

  aim_at_target();
  if (is_probe_due(sample))
    begin_probe(time, in_flight_at_start_, kUndercut * unqueued_latency() / latency_);
}

void AdaptiveLimit::aim_at_target() {
  limit_ = in_flight_at_start_ * std::min(target_ / latency_, kMostGrowth);
}

bool AdaptiveLimit::is_probe_due(const Sample& sample) const {
  if (latency_ > kFarAboveTarget * target_ && sample.began > last_probe_) return true;
  // A probe refuses requests, so there is none unless the limit has done so too. Well below the
  // target the limit is still rising, and a probe would only set it back.
  if (last_refusal_ <= last_probe_ || latency_ < kNearTarget * target_) return false;
  // A power of two, so that loops whose latencies differ a little still probe together.
  const auto period = static_cast<Millis>(
      std::bit_ceil(static_cast<uint64_t>(kProbeSpacing * std::max(latency_, least_target()))));
  const Millis into_period = (sample.ended + options_->clock_offset) % period;
  return sample.ended - into_period > last_probe_ &&
         static_cast<double>(into_period) < kProbeOpening * static_cast<double>(period);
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

// While no limit is in force, looks for a reason to start one.
void AdaptiveLimit::watch(const Sample& sample) {
  if (!sample.was_answered) return;
  const Millis time = sample.ended;
  const auto wait = static_cast<double>(options_->wait);
  const auto rise = trend_.add(time, sample.order, time - sample.began);
  if (rise && rise->to - rise->from >= wait) rise_ = *rise;
  if (latency_ < excused_latency_ / kStartingRise) excused_latency_ = 0;
  const double tolerated = std::max(kStartingWaits * wait, kStartingRise * excused_latency_);
  // Another loop has seen the rise, and this one's requests are slow too.
  if (sample.alarm > 0 && time > rise_.until && latency_ > tolerated && in_flight_at_start_ > 0) {
    const double rate = in_flight_at_start_ / latency_;
    rise_ = {.from = sample.alarm, .to = latency_, .rate = rate, .until = time};
  }
  // A queue that is already shrinking was a burst.
  if (!sample.may_start || time > rise_.until || in_flight_ < kShrinking * in_flight_lately_)
    return;
  const double expected = in_flight_ / rise_.rate;
  const double usual = std::min(rise_.from, usual_latency_);
  const double most = std::max(tolerated, kStartingRise * usual);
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
  const double span = latency_ * std::max(kLeastCohortSpan, kSmallestCohort / in_flight_at_start_);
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
  const double for_error = std::min(variance / std::pow(kWantedError, 2), kLargestCohortForError);
  const auto size = static_cast<int>(std::max(kCohortShare * limit(), for_error));
  return std::clamp(size, kSmallestCohort, kLargestCohort);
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
  if (after.ended < kCohortQuorum * after.size && age < kCohortPatience * latency_) return;
  while (after.ended < after.size) after.add(age);
  conclude(time, sample.is_shared);
}

// Judges the latest cut, and then cuts again, ends the probe or gives the limit up.
void AdaptiveLimit::conclude(Millis time, bool is_shared) {
  Probe& probe = *probe_;
  // The dependency may still be working for clients that have gone.
  if (2 * probe.after.unanswered > probe.after.ended) return cut(time, limit_ * kFurtherCut);

  const double latency = probe.after.mean();
  const double target = kHeadroom * latency;
  const double before = probe.before.ended > 0 ? probe.before.mean() : latency_;
  const double doubt = kDoubt * probe.after.error();
  if (latency * (1 + doubt) < kHelped * before) {
    is_proven_ = true;
    const bool is_as_thought =
        target > kLeastConfirming * target_ && target < kMostConfirming * target_;
    if (target < least_target() || is_as_thought) return end_probe(time, latency, limit());
    probe = {.before = probe.after, .in_flight_before = limit_, .has_helped = true};
    return cut(time, limit_ * std::clamp(kUndercut * target_ / target, kDeepestCut, kFurtherCut));
  }
  // Others may have been slower to cut, or the capacity may just have fallen.
  const bool is_unclear = is_shared || (is_proven_ && latency > kWorsened * before) ||
                          latency * (1 - doubt) < kMayHaveHelped * before;
  if (++probe.failures == 1 && is_unclear && !probe.has_helped && target >= least_target()) {
    if (latency > before) probe.before = probe.after;
    return cut(time, limit_ * kFurtherCut);
  }
  if (is_proven_) return end_probe(time, latency, probe.in_flight_before);
  // No cut has ever helped, so the dependency is slow and has no queue.
  excused_latency_ = latency;
  lapse();
}

// So many may be in flight with no queue to speak of, and then take so long.
void AdaptiveLimit::end_probe(Millis time, double latency, double in_flight) {
  latency_ = latency;
  in_flight_at_start_ = in_flight;
  target_ = std::max(least_target(), kHeadroom * latency);
  aim_at_target();
  last_probe_ = time;
  probe_.reset();
}

}  // namespace gyre::serve
