#pragma once

#include <vector>

#include "base/bytes.h"

namespace gyre::http::h2 {

using StreamId = int32_t;

// lib/native/http2.d.ts has the same list, and says what each one carries.
enum class EventType {
  kHeaders,
  kData,
  kEnd,
  kWritten,
  kEndWritten,
  kWantTrailers,
  kAnsweredEarly,
  kClosed,
  kPushPromise,
  kFrameError,
  kSettings,
  kPing,
  kGoaway,
  kAltSvc,
  kOrigin,
  kFault,
  kTooManyResets,
  // From whoever carries the session's bytes.
  kOutput,
  kWriteFailed,
  kFlushWanted,
};

struct Event {
  EventType type;
  StreamId stream = 0;
  uint32_t code = 0;
  int32_t detail = 0;
  ByteBuffer payload;
};

using Events = std::vector<Event>;

// The detail of a kFault that is not one of nghttp2's negative codes.
constexpr int kTooManyInvalidFrames = 1;

}  // namespace gyre::http::h2
