#include "serve/loop/tracked_connection.h"

#include <sys/socket.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <format>

namespace gyre::serve {
namespace {

std::string_view peek_at(int fd, std::span<char> room) {
  const ssize_t count = recv(fd, room.data(), room.size(), MSG_PEEK | MSG_DONTWAIT);
  return {room.data(), static_cast<size_t>(std::max<ssize_t>(count, 0))};
}

}  // namespace

bool TrackedConnection::end_idleness() {
  while (true) {
    State seen = State::kIdle;
    if (state_.compare_exchange_strong(seen, State::kBusy)) return true;
    if (seen != State::kClaimed) return seen == State::kBusy;
    state_.wait(State::kClaimed);  // A claim lasts for a few system calls, none of which blocks.
  }
}

void TrackedConnection::end_use() {
  if (!in_use()) return;
  is_quiet_ = is_encrypted_ && !tls_;
  if (is_quiet_) return;
  idle_period_.store(idle_period() + 1, std::memory_order_relaxed);
  state_.store(State::kIdle, std::memory_order_release);
}

std::shared_ptr<io::PortableTls> TrackedConnection::encrypt() {
  is_encrypted_ = true;
  return std::move(tls_);
}

bool TrackedConnection::begin_tls() {
  if (!begin_use()) return false;
  tls_ = nullptr;
  return true;
}

bool TrackedConnection::claim(uint32_t expected_period) {
  State seen = State::kIdle;
  if (!state_.compare_exchange_strong(seen, State::kClaimed)) return false;
  if (idle_period() == expected_period) return true;
  end_claim(false);
  return false;
}

void TrackedConnection::end_claim(bool gone) {
  state_ = gone ? State::kGone : State::kIdle;
  state_.notify_one();
}

std::string_view TrackedConnection::peek(std::span<char> room) {
  if (!is_encrypted_) return peek_at(fd_, room);
  // A request may come behind a small record of TLS's own, such as a KeyUpdate.
  std::array<char, io::PortableTls::kLongestRecord + 256> waiting;
  const std::string_view records = tls_ ? peek_at(fd_, waiting) : "";
  return records.empty() ? "" : tls_->peek(as_bytes(records), room);
}

std::string_view TrackedConnection::peek_if_idle(uint32_t idle_period, std::span<char> room) {
  if (!claim(idle_period)) return {};
  const std::string_view text = peek(room);
  end_claim(false);
  return text;
}

// This runs for every request, so it only copies. request() does the rest.
void TrackedConnection::describe_request(std::string_view method, std::string_view target) {
  std::array<char, (kLabelWords + 1) * sizeof(Word)> text;
  size_t size = method.copy(text.data(), 2 * sizeof(Word));
  text[size++] = ' ';
  size += target.copy(&text[size], kLabelWords * sizeof(Word) - 1 - size);
  std::memset(&text[size], 0, sizeof(Word));
  for (size_t i = 0; i * sizeof(Word) <= size; i++) {
    Word word = 0;
    std::memcpy(&word, &text[i * sizeof(Word)], sizeof word);
    label_[i].store(word, std::memory_order_relaxed);
  }
}

std::string TrackedConnection::request() const {
  std::string text;
  for (const std::atomic<Word>& word : label_) {
    text.append_range(std::bit_cast<std::array<char, sizeof(Word)>>(word.load()));
  }
  text.resize(std::min(text.size(), text.find_first_of(std::string_view("?#\0", 3))));
  // An absolute target may hold a password.
  const size_t target = text.find(' ') + 1;
  const size_t scheme_end = text.find("://", target);
  if (text[target] != '/' && scheme_end != std::string::npos) {
    text.erase(target, text.find('/', scheme_end + 3) - target);
  }
  std::string result;
  for (const uint8_t byte : text) {
    result += byte >= ' ' && byte < 0x7f ? std::string(1, byte) : std::format("%{:02X}", byte);
  }
  return result;
}

}  // namespace gyre::serve
