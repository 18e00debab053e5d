#pragma once

#include <vector>

#include "base/bytes.h"

namespace gyre::http::h2 {

using StreamId = int32_t;

// Each says what the fields of its Event hold.
enum class EventType {
  // code: the frame's flags. payload: lines of names and values in turn, then `detail` names that
  // are sensitive.
  kHeaders,
  kData,
  // A DATA frame ended the peer's half.
  kEnd,
  // The kernel has the last write.
  kWritten,
  // The kernel has an END_STREAM that no write carried.
  kEndWritten,
  kWantTrailers,
  // The response is complete, and the request is not.
  kAnsweredEarly,
  // code: why.
  kClosed,
  // As Headers, for the promised stream.
  kPushPromise,
  // code: why. detail: the type of the frame that was not sent.
  kFrameError,
  // code: 1 for an acknowledgement. payload: the packed settings, if any.
  kSettings,
  // code: 1 for an acknowledgement.
  kPing,
  // code: why. detail: the last stream.
  kGoaway,
  // payload: `code` characters of origin, then the value.
  kAltSvc,
  // payload: one origin a line.
  kOrigin,
  // The session is of no more use. detail: a Status, or 1 for too many invalid frames.
  kFault,
  // The peer cancels requests too fast. New streams are refused, and the session should close.
  kTooManyResets,
  // This and the rest come from whoever carries the session's bytes. payload: bytes for a
  // connection that is not attached.
  kOutput,
  // detail: a negative errno.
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
