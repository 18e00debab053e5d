#include "serve/loop/stack_sampler.h"

namespace gyre::serve {
namespace {

constexpr Millis kLongCallback = 50;
constexpr Millis kSampleEvery = 10;
constexpr Millis kPublishEvery = 250;
// A native call that lasts longer is shown without its callers, rather than not at all.
constexpr Millis kLongestWait = 5000;

}  // namespace

void StackSampler::observe(uint64_t beat, Millis duration) {
  if (current_ && (current_->beat != beat || duration == 0)) {
    follow(*current_);
    charge(*current_);
    current_.reset();
  }
  if (duration >= kLongCallback) {
    if (!current_) current_ = {beat};
    Callback& callback = *current_;
    callback.duration = duration;
    follow(callback);
    if (callback.has_asked) {
      if (callback.native_call.empty()) callback.native_call = hooks_.native_call();
      if (duration - callback.charged >= kLongestWait) {
        callback.frames.clear();
        charge(callback);
      }
    } else if (duration - callback.charged >= kSampleEvery) {
      callback.has_asked = true;
      hooks_.request_stack();
    }
  }
  if (!samples_.empty() && now() - first_sample_ >= kPublishEvery) publish();
}

// A stack stands for all the time since the last, which is long if a native call held it back.
void StackSampler::follow(Callback& callback) {
  std::optional<Offer> offer = offered_.take();
  if (!offer || offer->beat != callback.beat) return;
  callback.frames = std::move(offer->frames);
  callback.has_asked = false;
  charge(callback);
  callback.native_call.clear();
}

void StackSampler::charge(Callback& callback) {
  const Millis time = callback.duration - std::exchange(callback.charged, callback.duration);
  if (time <= 0) return;
  std::string stack = callback.frames;
  if (!callback.native_call.empty())
    stack += (stack.empty() ? "" : "\t") + callback.native_call + " (native)";
  if (samples_.empty()) first_sample_ = now();
  samples_[stack.empty() ? "(engine)" : stack] += time;
}

void StackSampler::publish() {
  std::string lines;
  for (const auto& [stack, time] : std::exchange(samples_, {}))
    lines += std::to_string(time) + '\t' + stack + '\n';
  hooks_.publish(lines);
}

void StackSampler::offer(uint64_t beat, std::string frames) {
  *offered_.lock() = {beat, std::move(frames)};
}

}  // namespace gyre::serve
