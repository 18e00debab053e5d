#pragma once

#include <cstdint>

#include "serve/settings.h"

namespace gyre::serve {

// Notices that a route's dependency has stopped answering, or nearly, as with a locked table. No
// latency shows that, since no request ends. So this counts requests and answers in short windows.
//
// An *outage* begins when a route that is usually prompt has had few answers for several windows in
// a row, while its requests kept coming. A long poll is not prompt, and its clients stop asking
// while they wait. During an outage only *trials* are admitted, to learn when it is over.
class OutageWatch {
 public:
  // `wait` is that of --shed.
  explicit OutageWatch(Millis wait) : wait_(wait) {}

  // Whether another request may begin.
  bool admits(Millis time);
  // `order` grows with each request that begins.
  void begin(Millis time, uint64_t order);
  void end(Millis time, uint64_t order, bool was_answered);

 private:
  struct Window {
    Millis began = 0;
    int asked = 0;
    int answered = 0;
  };

  void add_waits(Millis time);
  void close_window(Millis time);
  bool is_out() const;
  Millis least_window() const;

  Millis wait_;
  uint64_t first_order_ = 0;  // Earlier requests were caught in an outage that is over.
  uint64_t last_order_ = 0;   // Of the last that was no trial.
  Window window_;
  double usual_rate_ = 0;    // Requests a millisecond, before the failing windows.
  int failing_windows_ = 0;  // In a row.

  // Their ratio is the usual latency. It counts requests that are still waiting, so a long poll is
  // known for one before any has ended. Both fade with time.
  double waited_ = 0;
  double answers_ = 0;
  int waiting_ = 0;
  Millis waited_until_ = 0;
  bool was_prompt_ = false;  // Before the failing windows.

  Millis last_trial_ = 0;
  int trials_earned_ = 0;  // Each that is answered earns another at once.
  int good_trials_ = 0;    // In a row.
};

}  // namespace gyre::serve
