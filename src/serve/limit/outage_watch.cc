#include "serve/limit/outage_watch.h"

#include <algorithm>
#include <cmath>

namespace gyre::serve {
namespace {

// A window has at least this length, or so many times --shed, and so many requests.
constexpr Millis kLeastWindow = 750;
constexpr Millis kWaitsInWindow = 5;
constexpr int kLeastAsked = 8;
// It is failing if fewer than this share of its requests were answered.
constexpr double kLeastAnswered = 0.25;
// Requests keep coming if it has this share of the usual rate.
constexpr double kStillAsking = 1.0 / 3;
// The share that one window has in the usual rate.
constexpr double kRateShare = 0.25;
// So many windows take about 3 s. A dependency that has only become slower answers before that.
constexpr int kWindowsToOutage = 4;

// A prompt route's usual latency is less than this, over at least so many answers.
constexpr double kPrompt = 500;
constexpr int kLeastHistory = 16;
// How long the usual latency is remembered.
constexpr double kHistory = 60'000;

constexpr Millis kTrialSpacing = 500;
// With fewer, the hits of a cache would end an outage.
constexpr int kGoodTrialsToEnd = 4;

}  // namespace

bool OutageWatch::is_out() const { return was_prompt_ && failing_windows_ >= kWindowsToOutage; }

Millis OutageWatch::least_window() const { return std::max(kLeastWindow, kWaitsInWindow * wait_); }

bool OutageWatch::admits(Millis time) {
  if (!is_out()) return true;
  if (trials_earned_ > 0) {
    trials_earned_--;
  } else if (time - last_trial_ >= kTrialSpacing) {
    good_trials_ = 0;
  } else {
    return false;
  }
  last_trial_ = time;
  return true;
}

void OutageWatch::begin(Millis time, uint64_t order) {
  if (window_.began == 0) {
    window_.began = time;
    first_order_ = order;
  }
  add_waits(time);
  waiting_++;
  if (!is_out()) last_order_ = order;
  if (window_.asked >= kLeastAsked && time - window_.began >= least_window()) close_window(time);
  window_.asked++;
}

void OutageWatch::end(Millis time, uint64_t order, bool was_answered) {
  if (window_.began == 0 || order < first_order_) return;
  add_waits(time);
  waiting_--;
  if (!was_answered) return;
  window_.answered++;
  answers_++;
  if (!is_out()) return;
  if (order > last_order_) {
    trials_earned_++;
    good_trials_++;
  }
  // The dependency may answer the requests that piled up, or have lost them and answer new ones.
  const bool is_draining =
      window_.answered >= std::max<double>(usual_rate_ * kLeastWindow, kLeastAsked);
  // The route must then show anew that it is prompt. It may have become slow for good.
  if (is_draining || good_trials_ >= kGoodTrialsToEnd) *this = OutageWatch(wait_);
}

void OutageWatch::add_waits(Millis time) {
  waited_ += static_cast<double>(waiting_ * (time - waited_until_));
  waited_until_ = time;
}

void OutageWatch::close_window(Millis time) {
  if (!is_out()) {
    const auto length = static_cast<double>(time - window_.began);
    const double rate = window_.asked / length;
    if (window_.answered < kLeastAnswered * window_.asked) {
      failing_windows_ = rate >= kStillAsking * usual_rate_ ? failing_windows_ + 1 : 0;
    } else {
      failing_windows_ = 0;
      usual_rate_ += (rate - usual_rate_) * (usual_rate_ == 0 ? 1 : kRateShare);
      was_prompt_ = answers_ >= kLeastHistory && waited_ < kPrompt * answers_;
    }
    const double kept = std::exp(-length / kHistory);
    waited_ *= kept;
    answers_ *= kept;
  }
  window_ = {.began = time};
}

}  // namespace gyre::serve
