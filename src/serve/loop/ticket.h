#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "base/fd.h"
#include "io/mailbox.h"
#include "serve/protocol.h"

namespace gyre::serve {

// A socket that this process listens on.
struct Port {
  int id = -1;        // The supervisor's number for it, if it is shared.
  bool http = false;  // Plain HTTP/1, so a 503 means something.
  PortSecret secret{};
  Millis opened = now();
  std::vector<Fd> entrances;  // Of each loop's queue.
  // Station::mutex_ guards these two against being closed.
  Fd listener;
  Fd queue;
};

// Who may touch one connection's socket:
//
//   busy --rest()--> idle --hold()--> held --let_go()--> gone
//    ^---enter()-----' ^-----let_go()---'
//
// The loop uses it only while it is busy, and the sentinel only while it is held.
class Ticket {
 public:
  Ticket(int fd, std::shared_ptr<const Port> port) : fd_(fd), port_(std::move(port)) {}

  int fd() const { return fd_; }
  const Port& port() const { return *port_; }

  // From the loop, before it uses the socket. False if it is gone.
  bool enter() { return state_.load(std::memory_order_relaxed) == State::kBusy || wake(); }
  // From the loop: it is between requests, with nothing unparsed or unsent.
  void rest();

  // From the sentinel. Each spell of idleness has its own number.
  bool idle() const { return state_ == State::kIdle; }
  uint32_t spell() const { return spell_.load(std::memory_order_relaxed); }
  // False unless it is still in that spell.
  bool hold(uint32_t spell);
  void let_go(bool gone);

  // For stall reports. `beat` is the heartbeat of the callback that is about to run for it.
  void describe_request(std::string_view method, std::string_view target);
  void set_beat(uint64_t beat) { beat_.store(beat, std::memory_order_relaxed); }
  uint64_t beat() const { return beat_.load(std::memory_order_relaxed); }
  bool in_flight() const { return beat() != 0; }
  // "GET /path", printable and with no query.
  std::string request() const;

  // For the loop's own use: what to do once it learns that the connection is gone.
  io::Task on_gone;

 private:
  enum class State { kBusy, kIdle, kHeld, kGone };
  using Word = uint64_t;
  static constexpr size_t kLabelWords = 16;

  bool wake();

  const int fd_;
  const std::shared_ptr<const Port> port_;
  std::atomic<State> state_ = State::kBusy;
  std::atomic<uint32_t> spell_ = 0;
  std::atomic<uint64_t> beat_ = 0;
  std::array<std::atomic<Word>, kLabelWords> label_{};
};

}  // namespace gyre::serve
