#pragma once

#include "serve/settings.h"

namespace gyre::serve {

// Decides how many loops the slow routes get, and when keeping requests apart would cost more than
// it saves. It has no clock and makes no system call.
class Bulkhead {
 public:
  // Of a period. Work is in loops: 1 would keep one loop busy all the time.
  struct Traffic {
    double long_work = 0;   // Of slow routes whose blocks are long, and of those named by hand.
    double brief_work = 0;  // Of the other slow routes.
    double other_work = 0;
    double slow_requests = 0;  // A second.
    double requests = 0;
  };

  struct Plan {
    int loops = 0;
    bool confines_learnt = true;
    bool confines_brief = true;
    bool is_exclusive = true;  // Other requests stay out.
  };

  static constexpr Millis kLongBlock = 100;

  // `serving` is the number of loops that take requests.
  const Plan& review(Millis elapsed, const Traffic& latest, int serving);

 private:
  Traffic usual_;
  Plan plan_;
};

}  // namespace gyre::serve
