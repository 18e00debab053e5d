#include "serve/routes/blame.h"

#include <utility>

namespace gyre::serve {
namespace {

constexpr Millis kFirstSample = 16;
constexpr Millis kSampleEvery = 8;
// Samples miss the two ends of a callback, so this stands for about 40 ms.
constexpr Millis kShortestBlock = 32;
constexpr Millis kReportEvery = 250;

}  // namespace

bool Blame::observe(uint64_t beat, Millis running) {
  // In this order, so that the loop never takes one callback's time for another's.
  running_ = running;
  if (beat_.exchange(beat) != beat) next_sample_ = kFirstSample;
  // A native call holds a sample back until it returns, and one request for it is enough.
  if (running < next_sample_ || is_sample_wanted_.exchange(true)) return false;
  next_sample_ = running + kSampleEvery;
  return true;
}

void Blame::on_sample(uint64_t beat, Suspect suspect) {
  is_sample_wanted_ = false;
  const Millis running = running_time(beat);
  if (std::exchange(sampled_beat_, beat) != beat) {
    settle();
    sampled_time_ = 0;
  }
  if (running <= sampled_time_) return;
  if (charge_.total > 0 && suspect.identity != charge_.suspect.identity) settle();
  charge_.suspect = std::move(suspect);
  charge_.total += running - std::exchange(sampled_time_, running);
  // A callback may never end, so it is reported as it goes.
  const bool is_due = charge_.reported == 0 || charge_.total - charge_.reported >= kReportEvery;
  if (is_due && !charge_.suspect.is_doubtful) report();
}

void Blame::on_response(uint64_t beat, std::string request) {
  if (beat == sampled_beat_) charge_.suspect.request = std::move(request);
  settle();
}

void Blame::settle() {
  report();
  charge_ = {};
}

void Blame::report() {
  auto& [suspect, total, reported] = charge_;
  if (total < kShortestBlock || total == reported || suspect.request.empty()) return;
  report_({suspect.request, total - reported, reported == 0});
  reported = total;
}

}  // namespace gyre::serve
