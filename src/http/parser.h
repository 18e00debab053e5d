#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "http/head.h"

namespace gyre::http {

// Reads the HTTP/1 messages of one connection, in either direction. The caller pulls events, so
// nothing is ever called back, and where the input is split never changes what it means.
class Parser {
 public:
  struct Options {
    bool is_request = true;
    // The responses answer a HEAD or CONNECT, so none has a body.
    bool bodiless = false;
    // Counts a head's target, names and values. Trailers get as much again.
    uint32_t max_head_size = 16 * 1024;
    Strictness strictness = Strictness::kStrict;
  };

  enum class Event {
    kNeedMore,  // All of the input is used.
    kHead,   // See head(). If the message has no body, in_message() is false and no kEnd follows.
    kBody,   // See body(). After the last bytes of a body of known length, likewise.
    kEnd,    // head().fields has the trailers.
    kFault,  // See fault(). So is all later input.
  };

  explicit Parser(Options options);

  // Takes bytes from the front of `input`, up to the next event.
  Event next(Bytes& input);
  // The peer has closed. Returns kEnd if that ends a body, kFault if it cuts a message short.
  Event finish();

  const Head& head() const { return head_; }
  Bytes body() const { return body_; }  // Part of the input.
  const Fault& fault() const { return fault_; }

  bool in_message() const { return state_ > State::kIdle; }
  bool in_head() const { return state_ == State::kStartLine || state_ == State::kFields; }
  // Of the latest head: whether another message may follow, and whether it asks to leave HTTP.
  bool keep_alive() const { return keep_alive_; }
  bool upgrade() const;

 private:
  enum class State : uint8_t {
    kFailed,
    kClosed,  // After a message that said it was the last.
    kIdle,
    kStartLine,
    kFields,
    kSizedBody,
    kBodyUntilClose,
    kChunkLine,
    kChunk,
    kChunkEnd,
    kTrailers,
  };

  Event begin_message(Bytes& input);
  Event take_body(Bytes& input);
  Event take_line(Bytes& input);
  Check check_line_start(std::string_view start, size_t& bad_offset) const;
  Event on_line(std::string_view line);
  Event on_head_end();
  void end_message();
  Event refuse(Fault fault);

  Options options_;
  State state_ = State::kIdle;
  bool keep_alive_ = false;
  uint64_t body_left_ = 0;
  size_t head_size_ = 0;
  std::string partial_line_;
  Head head_;
  Bytes body_;
  Fault fault_;
};

}  // namespace gyre::http
