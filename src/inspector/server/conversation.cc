#include "inspector/server/conversation.h"

namespace gyre::inspector {

using websocket::Opcode;

void Conversation::read(Bytes input) {
  if (state_ == State::kRequest) read_request(input);
  while (state_ == State::kFrames && !input.empty()) read_frame(input);
}

void Conversation::read_request(Bytes& input) {
  const http::Parser::Event event = parser_.next(input);
  if (event == http::Parser::Event::kNeedMore) return;
  const Answer answer = event == http::Parser::Event::kHead
                            ? answer_request(parser_.head(), listing_)
                            : refuse_request();
  state_ = answer.upgrades ? State::kFrames : State::kOver;
  listener_.write(answer.bytes);
  if (answer.upgrades) listener_.on_admitted();
}

void Conversation::read_frame(Bytes& input) {
  using enum websocket::Reader::Event;
  constexpr std::string_view kProtocolError = "\x03\xea";  // Status 1002.
  switch (reader_.next(input)) {
    case kNeedMore:
      break;
    case kMessage:
      listener_.on_message(reader_.take_payload());
      break;
    case kPing:
      write_frame(Opcode::kPong, reader_.take_payload());
      break;
    case kClose:
      end();
      break;
    case kFault:
      write_frame(Opcode::kClose, kProtocolError);
      state_ = State::kOver;
      break;
  }
}

void Conversation::send(std::string_view message) { write_frame(Opcode::kText, message); }

void Conversation::end() {
  write_frame(Opcode::kClose, "");
  state_ = State::kOver;
}

void Conversation::write_frame(Opcode opcode, std::string_view payload) {
  if (state_ == State::kFrames)
    listener_.write(websocket::frame_head(opcode, payload.size()).append(payload));
}

}  // namespace gyre::inspector
