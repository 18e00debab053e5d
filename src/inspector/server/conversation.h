#pragma once

#include "http/parser.h"
#include "inspector/server/handshake.h"
#include "inspector/server/websocket.h"

namespace gyre::inspector {

// All that one client says to the server, from its request to its last frame. It makes no system
// calls.
class Conversation {
 public:
  // None of these may destroy the conversation.
  class Listener {
   public:
    virtual void write(std::string_view bytes) = 0;
    // The client has shown that it knows the target's id.
    virtual void on_admitted() = 0;
    virtual void on_message(std::string message) = 0;

   protected:
    ~Listener() = default;
  };

  Conversation(const Listing& listing, Listener& listener)
      : listing_(listing), listener_(listener) {}

  void read(Bytes input);
  void send(std::string_view message);
  // Says goodbye to a client that was admitted.
  void end();
  // Nothing more will be written, and the connection should close.
  bool is_over() const { return state_ == State::kOver; }

 private:
  enum class State { kRequest, kFrames, kOver };

  void read_request(Bytes& input);
  void read_frame(Bytes& input);
  void write_frame(websocket::Opcode opcode, std::string_view payload);

  const Listing& listing_;
  Listener& listener_;
  State state_ = State::kRequest;
  http::Parser parser_{{}};
  websocket::Reader reader_;
};

}  // namespace gyre::inspector
