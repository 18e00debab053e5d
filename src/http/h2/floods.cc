#include "http/h2/floods.h"

#include <nghttp2/nghttp2.h>

namespace gyre::http::h2 {
namespace {

// A peer that waits this long is held to a rate by the limit on concurrent streams.
constexpr std::chrono::milliseconds kPatience{100};

}  // namespace

FrameSplitter::Piece FrameSplitter::take(Bytes& input) {
  const Bytes all = input;
  const auto skip = [&](size_t most) {
    const size_t count = std::min(most, input.size());
    input = input.subspan(count);
    return count;
  };
  preface_left_ -= skip(preface_left_);
  for (; taken_ < kFrameHeadSize && !input.empty(); skip(1)) head_[taken_++] = input.front();
  if (taken_ < kFrameHeadSize) return {all};

  const Frame frame{head_[3], size_t{head_[0]} << 16 | head_[1] << 8 | head_[2]};
  taken_ += skip(kFrameHeadSize + frame.length - taken_);
  if (taken_ < kFrameHeadSize + frame.length) return {all};
  taken_ = 0;
  return {all.first(all.size() - input.size()), frame};
}

bool IgnoredFrames::tolerate(FrameSplitter::Frame frame) {
  if (frame.type == NGHTTP2_DATA && frame.length > 0 && frame.length <= data_allowed_) {
    data_allowed_ -= frame.length;
    return true;
  }
  return --frames_allowed_ >= 0;
}

bool RapidResets::tolerate(Clock::time_point opened, Clock::time_point now) {
  if (now - opened >= kPatience) return true;
  refill(rate_ * std::chrono::duration<double>(now - std::exchange(refilled_, now)).count());
  if (tokens_ < 1) return false;
  tokens_--;
  return true;
}

}  // namespace gyre::http::h2
