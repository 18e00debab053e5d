#include "inspector/server/websocket.h"

#include <openssl/evp.h>
#include <openssl/sha.h>

#include "text/encoding.h"

namespace gyre::inspector::websocket {
namespace {

constexpr uint8_t kFinal = 0x80;
constexpr uint8_t kReserved = 0x70;
constexpr uint8_t kMasked = 0x80;
constexpr size_t kMaskSize = 4;
// Sizes up to this are in the second byte. The next two values say that 2 or 8 bytes follow.
constexpr uint8_t kLongestShort = 125;

size_t extra_size_bytes(uint8_t second) {
  const uint8_t size = second & ~kMasked;
  return size <= kLongestShort ? 0 : size == kLongestShort + 1 ? 2 : 8;
}

}  // namespace

std::string accept_key(std::string_view client_key) {
  const std::string keyed = std::string(client_key) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
  std::array<uint8_t, SHA_DIGEST_LENGTH> digest{};
  if (!EVP_Digest(keyed.data(), keyed.size(), digest.data(), nullptr, EVP_sha1(), nullptr))
    return "";
  return std::string(
      std::get<std::string_view>(text::from_bytes(digest, text::Encoding::kBase64).chars));
}

std::string frame_head(Opcode opcode, size_t size) {
  const uint8_t second =
      size <= kLongestShort ? size : kLongestShort + (size <= UINT16_MAX ? 1 : 2);
  std::string head{static_cast<char>(kFinal | static_cast<uint8_t>(opcode)),
                   static_cast<char>(second)};
  for (size_t left = extra_size_bytes(second); left > 0; left--)
    head += static_cast<char>(size >> (8 * (left - 1)));
  return head;
}

size_t Reader::head_size() const {
  return head_filled_ < 2 ? 2 : 2 + extra_size_bytes(head_[1]) + kMaskSize;
}

Reader::Event Reader::next(Bytes& input) {
  for (;;) {
    while (!in_payload_) {
      if (input.empty()) return Event::kNeedMore;
      head_[head_filled_++] = input.front();
      input = input.subspan(1);
      if (head_filled_ == 2 && ((head_[0] & kReserved) || !(head_[1] & kMasked)))
        return Event::kFault;
      if (head_filled_ == head_size() && !begin_frame()) return Event::kFault;
    }
    const Bytes mask = Bytes(head_).subspan(head_filled_ - kMaskSize, kMaskSize);
    const Bytes piece = input.first(std::min(input.size(), payload_size_ - payload_read_));
    input = input.subspan(piece.size());
    std::string& text = payload();
    for (const uint8_t byte : piece)
      text += static_cast<char>(byte ^ mask[payload_read_++ % kMaskSize]);
    if (payload_read_ < payload_size_) return Event::kNeedMore;
    if (const Event event = end_frame(); event != Event::kNeedMore) return event;
  }
}

bool Reader::begin_frame() {
  const size_t extra = extra_size_bytes(head_[1]);
  payload_size_ = extra == 0 ? head_[1] & ~kMasked : 0;
  for (size_t i = 0; i < extra; i++) payload_size_ = payload_size_ << 8 | head_[2 + i];
  payload_read_ = 0;
  in_payload_ = true;
  if (is_control()) {
    control_.clear();
    return opcode() <= Opcode::kPong && (head_[0] & kFinal) && payload_size_ <= kLongestShort;
  }
  // The protocol is JSON, so a binary message is a fault too.
  if (opcode() != (in_message_ ? Opcode::kContinuation : Opcode::kText)) return false;
  if (!std::exchange(in_message_, true)) message_.clear();
  return payload_size_ <= kLongestMessage - message_.size();
}

Reader::Event Reader::end_frame() {
  in_payload_ = false;
  head_filled_ = 0;
  if (opcode() == Opcode::kClose) return Event::kClose;
  if (opcode() == Opcode::kPing) return Event::kPing;
  if (is_control() || !(head_[0] & kFinal)) return Event::kNeedMore;
  in_message_ = false;
  return text::is_utf8(as_bytes(message_)) ? Event::kMessage : Event::kFault;
}

std::string Reader::take_payload() { return std::exchange(payload(), {}); }

}  // namespace gyre::inspector::websocket
