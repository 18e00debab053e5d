#include "serve/routes/bulkhead.h"

#include <algorithm>
#include <cmath>

namespace gyre::serve {
namespace {

constexpr double kAveragedOver = 2000;
// How busy a loop should be. Past this, requests begin to queue.
constexpr double kComfortable = 0.6;

// A switch that is turned off above one bar and on again below a lower one, so that it rests.
void follow(bool& is_on, double value, double on_below, double off_above) {
  is_on = value <= (is_on ? off_above : on_below);
}

int loops_for(double work) { return static_cast<int>(std::ceil(work / kComfortable)); }

}  // namespace

const Bulkhead::Plan& Bulkhead::review(Millis elapsed, const Traffic& latest, int serving) {
  const double weight = 1 - std::exp(-static_cast<double>(elapsed) / kAveragedOver);
  for (const auto measure : {&Traffic::long_work, &Traffic::brief_work, &Traffic::other_work,
                             &Traffic::slow_requests, &Traffic::requests})
    usual_.*measure = std::lerp(usual_.*measure, latest.*measure, weight);
  if (serving < 2) return plan_ = {};

  // A quarter of the loops is kept clear, or more if the other requests need more.
  const int clear = std::max((serving + 3) / 4, loops_for(usual_.other_work));
  const int most = std::max(serving - clear, 1);
  const double fullness = (usual_.long_work + usual_.brief_work) / most;
  // If nearly all requests are slow, they are the application's ordinary work and need every loop.
  const double share = usual_.slow_requests / std::max(usual_.requests, 0.01);
  follow(plan_.confines_learnt, fullness > kComfortable / 2 ? share : 0, 0.7, 0.8);
  // A queue for the bulkhead would cost more than a brief block costs the others.
  follow(plan_.confines_brief, fullness, kComfortable * 0.75, kComfortable);

  const double released = plan_.confines_brief ? 0 : usual_.brief_work;
  plan_.loops = std::clamp(loops_for(usual_.long_work + usual_.brief_work - released), 1, most);
  follow(plan_.is_exclusive, (usual_.other_work + released) / (serving - plan_.loops), 0.7, 0.85);
  return plan_;
}

}  // namespace gyre::serve
