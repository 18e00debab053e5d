#pragma once

// The server's side of WebSocket framing (RFC 6455), with no extensions and no system calls.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/bytes.h"

namespace gyre::inspector::websocket {

enum class Opcode : uint8_t {
  kContinuation = 0,
  kText = 1,
  kBinary = 2,
  kClose = 8,
  kPing = 9,
  kPong = 10,
};

// The value of Sec-WebSocket-Accept. Empty if OpenSSL has no SHA-1.
std::string accept_key(std::string_view client_key);
// What goes before a whole message of `size` bytes.
std::string frame_head(Opcode opcode, size_t size);

// Reads a client's frames. Where the input is split never changes what it means.
class Reader {
 public:
  static constexpr size_t kLongestMessage = size_t{256} << 20;

  enum class Event {
    kNeedMore,  // All of the input is used.
    kMessage,   // Valid UTF-8.
    kPing,
    kClose,
    kFault,  // After these two, the reader must not be used again.
  };

  // Takes bytes from the front of `input`, up to the next event.
  Event next(Bytes& input);
  // Of the kMessage or kPing that has just been returned.
  std::string take_payload();

 private:
  Opcode opcode() const { return static_cast<Opcode>(head_[0] & 0x0f); }
  bool is_control() const { return (head_[0] & 0x08) != 0; }
  std::string& payload() { return is_control() ? control_ : message_; }
  size_t head_size() const;
  bool begin_frame();
  Event end_frame();

  std::array<uint8_t, 14> head_{};
  size_t head_filled_ = 0;
  bool in_payload_ = false;
  bool in_message_ = false;
  size_t payload_size_ = 0;
  size_t payload_read_ = 0;
  std::string message_;
  std::string control_;
};

}  // namespace gyre::inspector::websocket
