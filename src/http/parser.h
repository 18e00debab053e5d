#pragma once

#include <cstdint>
#include <memory>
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

  bool reads_requests() const { return options_.is_request; }

  // Takes bytes from the front of `input`, up to the next event.
  Event next(Bytes& input);
  // The peer has closed. Returns kEnd if that ends a body, kFault if it cuts a message short.
  Event finish();

  // Between messages, lends the last one's memory to this thread's next message, on whichever
  // connection. So an idle connection is small, and the memory stays in the processor's cache.
  // head(), body() and upgrade() then have to wait for the next event.
  void rest();

  const Head& head() const { return message_->head; }
  Bytes body() const { return message_->body; }  // Part of the input.
  const Fault& fault() const { return message_->fault; }

  bool in_message() const { return state_ > State::kIdle; }
  bool in_head() const { return state_ == State::kStartLine || state_ == State::kFields; }
  // Whether the next `size` bytes hold all that is left of a body of known length.
  bool ends_within(size_t size) const {
    return state_ == State::kSizedBody && message_->body_left <= size;
  }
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

  struct Message {
    uint64_t body_left = 0;
    size_t head_size = 0;
    std::string partial_line;
    Head head;
    Bytes body;
    Fault fault;
  };

  static std::unique_ptr<Message>& spare_message();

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
  std::unique_ptr<Message> message_;
};

}  // namespace gyre::http
