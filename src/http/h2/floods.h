#pragma once

// Tells a flood from a busy peer that cancels often. nghttp2's own limits count every reset, and
// every frame that was on its way when its stream closed, so a busy session soon passes them.

#include <array>
#include <chrono>
#include <optional>

#include "base/bytes.h"

namespace gyre::http::h2 {

using Clock = std::chrono::steady_clock;

constexpr size_t kFrameHeadSize = 9;

// Finds where frames end, since nghttp2 says nothing of those that it ignores.
class FrameSplitter {
 public:
  struct Frame {
    uint8_t type;
    size_t length;
  };

  struct Piece {
    Bytes bytes;
    std::optional<Frame> completes;
  };

  explicit FrameSplitter(size_t preface_size) : preface_left_(preface_size) {}

  // Takes from `input` up to the end of the current frame.
  Piece take(Bytes& input);

 private:
  size_t preface_left_;
  std::array<uint8_t, kFrameHeadSize> head_{};
  size_t taken_ = 0;  // Of the current frame.
};

// Frames that have no effect. The peer may send some for each that has one.
class IgnoredFrames {
 public:
  void on_useful_frame() { frames_allowed_++; }
  void on_stream_opened() { frames_allowed_ += kFramesForStream; }
  // The peer may have this much of a closed stream's body on its way.
  void expect_late_data(size_t size) { data_allowed_ += size; }
  // False if it is one too many.
  bool tolerate(FrameSplitter::Frame frame);

 private:
  // Its priority, and the headers, trailers and reset that can cross our own reset.
  static constexpr int kFramesForStream = 8;

  int64_t frames_allowed_ = 1000;
  uint64_t data_allowed_ = 0;
};

// Requests that the peer cancels at once. Each starts a handler, and yet frees its place among the
// concurrent streams (CVE-2023-44487). A token bucket, which answered requests also refill.
class RapidResets {
 public:
  RapidResets(uint32_t burst, uint32_t rate) : burst_(burst), rate_(rate), tokens_(burst) {}

  void on_answer() { refill(1); }
  // For a request that has had no answer. False if it is one too many.
  bool tolerate(Clock::time_point opened, Clock::time_point now);

 private:
  void refill(double tokens) { tokens_ = std::min(tokens_ + tokens, burst_); }

  double burst_;
  double rate_;
  double tokens_;
  Clock::time_point refilled_;
};

}  // namespace gyre::http::h2
