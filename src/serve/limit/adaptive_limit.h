#pragma once

#include <algorithm>

#include "serve/limit/latency_trend.h"

namespace gyre::serve {

// A limit on requests in flight that finds itself, for requests that wait for the same dependency.
//
// There is none until their latency shows a growing queue. Then it follows Little's law: if
// requests that began with n in flight took w, the dependency ends n/w a millisecond, and n/w times
// the *target* latency may be in flight. The limit lapses when it has refused nothing for a while.
//
// The target must exceed the latency with no queue, or the dependency would stand idle. But that
// latency cannot be seen while there is a queue, and it may change. So every few seconds a *probe*
// measures it: it *cuts* the limit, and compares the requests just before the cut with those just
// after. If the later ones were quicker, the cut has *helped*: part of the latency was a queue, and
// another cut may follow. If they were not, what remains is the dependency's own latency.
class AdaptiveLimit {
 public:
  struct Options {
    // A quicker request cannot have been in a queue that matters.
    double quick() const { return std::max(static_cast<double>(wait) / 6, 8.0); }

    Millis wait = 0;  // That of --shed. The other times are multiples of it.
    // Added to a time, gives the time of day. Probes keep to that, so that all who share a queue
    // empty it together.
    Millis clock_offset = 0;
  };

  struct Sample {
    Millis began = 0;
    Millis ended = 0;
    uint64_t order = 0;
    int in_flight = 0;  // When it began, with itself. 0 if unknown.
    bool was_answered = true;
    bool may_start = true;   // Else no limit comes into force.
    bool is_shared = false;  // Other loops or routes may fill the same queue.
    double alarm = 0;        // If another loop limits these requests, its unqueued_latency().
  };

  // `options` must outlive this.
  explicit AdaptiveLimit(const Options& options) : options_(&options) {}

  bool is_in_force() const { return limit_ > 0; }
  // 0 if none is in force.
  int limit() const;
  int in_flight() const { return in_flight_; }
  // Of recent requests.
  double latency() const { return latency_; }
  // What it takes for the latency with no queue, while it is in force.
  double unqueued_latency() const;

  // Whether another request may begin.
  bool admits(Millis time) { return !is_in_force() || has_room(time); }
  void add_in_flight(int count) { in_flight_ += count; }
  // For each request that ends, after add_in_flight(-1).
  void learn(const Sample& sample);

 private:
  // Requests that began between two moments. To take those that end in some period would favour
  // the quick ones or the slow.
  struct Cohort {
    bool has(const Sample& sample) const { return sample.began > from && sample.began <= to; }
    void add(double latency);
    double mean() const { return total / ended; }
    // Of the mean, as a share of it.
    double error() const;

    Millis from = 0;  // Not included.
    Millis to = 0;
    int size = 0;
    int ended = 0;
    int unanswered = 0;
    double total = 0;
    double squares = 0;
  };

  struct Probe {
    Cohort before;
    Cohort after;
    double in_flight_before = 0;
    int failures = 0;  // Cuts in a row that did not help.
    bool has_helped = false;
  };

  bool has_room(Millis time);
  void aim_at_target();
  bool is_probe_due(const Sample& sample) const;
  void average(const Sample& sample);
  void watch(const Sample& sample);
  void lapse();
  void begin_probe(Millis time, double in_flight, double share);
  void cut(Millis time, double limit);
  void measure(const Sample& sample);
  void conclude(Millis time, bool is_shared);
  int cohort_size() const;
  void end_probe(Millis time, double latency, double in_flight);
  double least_target() const;
  double silence() const;

  const Options* options_;
  int in_flight_ = 0;
  double limit_ = 0;

  // Moving averages. The first two are of the same requests.
  double latency_ = 0;
  double in_flight_at_start_ = 0;
  double in_flight_lately_ = 0;
  double usual_latency_ = 0;
  Millis last_sample_ = 0;

  LatencyTrend trend_;
  LatencyTrend::Rise rise_;
  double excused_latency_ = 0;  // A probe has shown it to be no queue's.

  double target_ = 0;
  bool is_proven_ = false;  // A cut has helped.
  std::optional<Probe> probe_;
  Millis last_probe_ = 0;  // Its latest cut, or its end.
  Millis last_refusal_ = 0;
  Millis last_admission_ = 0;
};

}  // namespace gyre::serve
