#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/fd.h"
#include "io/mailbox.h"
#include "serve/queue.h"

namespace gyre::serve {

// A socket that this process listens on.
struct ListeningPort {
  int id = -1;        // The supervisor's number for it, or -1 if only this process has it.
  bool http = false;  // It speaks plain HTTP/1, so a request can be refused with a 503.
  PortSecret secret{};
  Millis opened = now();
  QueueWriters queue_writers;
  // For the loop's thread. The sentinel borrows them through the ConnectionRegistry.
  Fd listener;
  Fd queue;
};

// Settles whether the loop or the sentinel may touch one connection's socket:
//
//   busy --end_use()--> idle --claim()--> claimed --end_claim(true)--> gone
//    ^---begin_use()----'  ^--end_claim(false)--'
//
// The loop uses the socket only while it is busy, and the sentinel only while it is claimed. It is
// gone once the sentinel has passed it to another process, or has taken it to answer 503.
class TrackedConnection {
 public:
  TrackedConnection(int fd, std::shared_ptr<const ListeningPort> port, History history = {})
      : fd_(fd),
        port_(std::move(port)),
        was_admitted_(history.was_admitted),
        requests_(history.requests),
        quiet_since_(history.quiet_since) {}

  int fd() const { return fd_; }
  const ListeningPort& port() const { return *port_; }
  // Whether what arrives is an HTTP/1 request that can be looked at, and refused with a 503.
  bool speaks_http() const { return port_->http; }
  // From the thread that holds it: the first plain text of the request that waits, which stays
  // unread. Empty if there is none yet.
  std::string_view peek(std::span<char> room);

  // From the loop, before it uses the socket. False if it is gone.
  bool begin_use() {
    return state_.load(std::memory_order_relaxed) == State::kBusy || end_idleness();
  }
  // From the loop: it is between requests, with nothing unparsed or unsent.
  void end_use();

  // From the sentinel. Each end_use() starts a period with a new number.
  bool idle() const { return state_ == State::kIdle; }
  uint32_t idle_period() const { return idle_period_.load(std::memory_order_relaxed); }
  // False if the loop has used the connection since that period: what the sentinel saw is stale.
  bool claim(uint32_t idle_period);
  void end_claim(bool gone);

  History history() const { return {was_admitted_, requests_, quiet_since_}; }
  // From the loop, which is the only writer.
  void count_response(Millis time) {
    requests_.store(requests_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    quiet_since_.store(time, std::memory_order_relaxed);
  }
  // The application has stored something on its socket, so it moves only if this process exits.
  void anchor() { is_anchored_ = true; }
  bool is_anchored() const { return is_anchored_; }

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
  enum class State { kBusy, kIdle, kClaimed, kGone };
  using Word = uint64_t;
  static constexpr size_t kLabelWords = 16;

  bool end_idleness();

  const int fd_;
  const std::shared_ptr<const ListeningPort> port_;
  const bool was_admitted_;
  std::atomic<uint32_t> requests_;
  std::atomic<Millis> quiet_since_;
  std::atomic<bool> is_anchored_ = false;
  std::atomic<State> state_ = State::kBusy;
  std::atomic<uint32_t> idle_period_ = 0;
  std::atomic<uint64_t> beat_ = 0;
  // The text of request(), in atomic words so that the sentinel can read it without a lock.
  std::array<std::atomic<Word>, kLabelWords> label_{};
};

}  // namespace gyre::serve
