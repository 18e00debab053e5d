#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/fd.h"
#include "io/mailbox.h"
#include "io/portable_tls.h"
#include "serve/queue.h"

namespace gyre::serve {

// A socket that this process listens on.
struct ListeningPort {
  int id = -1;        // The supervisor's number for it, or -1 if only this process has it.
  bool http = false;  // It speaks plain HTTP/1, so a request can be refused with a 503.
  // Null unless it speaks HTTP/1 over TLS. It undoes PortableTls::pack().
  using UnpackTls = std::shared_ptr<io::PortableTls> (*)(std::string_view packed);
  UnpackTls unpack_tls = nullptr;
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
//
// The state of any TLS goes with the socket. Between begin_tls() and end_tls() it is changing, so
// an end_use() is only noted.
class TrackedConnection {
 public:
  TrackedConnection(int fd, std::shared_ptr<const ListeningPort> port, History history = {},
                    std::shared_ptr<io::PortableTls> tls = nullptr)
      : fd_(fd),
        port_(std::move(port)),
        was_admitted_(history.was_admitted),
        requests_(history.requests),
        quiet_since_(history.quiet_since),
        is_encrypted_(tls != nullptr),
        tls_(std::move(tls)) {}

  int fd() const { return fd_; }
  const ListeningPort& port() const { return *port_; }
  // These two do not change once it has been idle.
  bool is_encrypted() const { return is_encrypted_; }
  // Whether what arrives is an HTTP/1 request that can be looked at, and refused with a 503.
  bool speaks_http() const { return port_->http || is_encrypted_; }
  // For the thread that holds it. An idle connection has one if it is encrypted.
  io::PortableTls* tls() const { return tls_.get(); }
  // From the thread that holds it: the first plain text of the request that waits, which stays
  // unread. Empty if there is none yet.
  std::string_view peek(std::span<char> room);

  // From the loop, before it uses the socket. False if it is gone.
  bool begin_use() {
    is_quiet_ = false;
    return in_use() || end_idleness();
  }
  // From the loop. Not the opposite of idle(): the sentinel may be having a look just now.
  bool in_use() const { return state_.load(std::memory_order_relaxed) == State::kBusy; }
  // From the loop: it is between requests, with nothing unparsed or unsent.
  void end_use();

  // From the loop, as it puts TLS on the socket. Returns the state that came with it, if any did.
  std::shared_ptr<io::PortableTls> encrypt();
  // From the loop, before it encrypts or decrypts. False if it is gone.
  bool begin_tls();
  // From the loop: TLS is between records.
  void end_tls(std::shared_ptr<io::PortableTls> tls) { tls_ = std::move(tls); }
  // Whether an end_use() has been noted since the last use.
  bool is_quiet() const { return is_quiet_; }

  // From the sentinel. Each end_use() starts a period with a new number.
  bool idle() const { return state_ == State::kIdle; }
  uint32_t idle_period() const { return idle_period_.load(std::memory_order_relaxed); }
  // False if the loop has used the connection since that period: what the sentinel saw is stale.
  bool claim(uint32_t idle_period);
  void end_claim(bool gone);
  // peek(), under a claim of its own. Empty if that fails.
  std::string_view peek_if_idle(uint32_t idle_period, std::span<char> room);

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
  bool is_encrypted_;
  std::shared_ptr<io::PortableTls> tls_;
  bool is_quiet_ = false;
  std::atomic<bool> is_anchored_ = false;
  std::atomic<State> state_ = State::kBusy;
  std::atomic<uint32_t> idle_period_ = 0;
  std::atomic<uint64_t> beat_ = 0;
  // The text of request(), in atomic words so that the sentinel can read it without a lock.
  std::array<std::atomic<Word>, kLabelWords> label_{};
};

}  // namespace gyre::serve
