#pragma once

// The memory that a supervisor and its loops share. All of it starts as zeroes.

#include <array>
#include <atomic>
#include <memory>
#include <span>

#include "base/fd.h"
#include "base/result.h"
#include "serve/settings.h"

namespace gyre::serve {

// The upper bounds of the latency buckets. One more bucket takes the rest.
constexpr auto kLatencyBounds =
    std::to_array<Millis>({5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10'000});
constexpr int kMostPorts = 64;

using Counter = std::atomic<uint64_t>;

// One of the N loops, through every process that has run it.
struct alignas(64) Slot {
  void count_request(Millis latency);

  std::array<Counter, kLatencyBounds.size() + 1> latencies;
  Counter latency_ms;
  Counter busy_ms;
  Counter sheds;
  Counter takeovers;
  Counter stalls;
  Counter restarts;
  std::atomic<int> queued;  // Connections on their way to it.
};

enum class Phase {
  kVacant,
  kStarting,
  kServing,
  kRetiring,  // Other processes will have its connections.
  kDraining,  // Its connections will end.
};

// One process. During a reload, a slot has two.
struct alignas(64) Seat {
  bool takes(int port) const { return phase == Phase::kServing && (ports >> port & 1) != 0; }

  std::atomic<Phase> phase;
  std::atomic<int> slot;
  std::atomic<int> pid;
  std::atomic<bool> listening;
  std::atomic<uint64_t> ports;  // A bit for each shared one that it listens on.
  std::atomic<int> connections;
  std::atomic<uint64_t> heap_bytes;
  // Its sentinel writes the rest.
  std::atomic<bool> resting;  // It is waiting for events.
  std::atomic<bool> behind;   // A new request would have to wait.
  std::atomic<Millis> in_callback;
  std::atomic<int> backlog;        // Requests that wait for it, as far as is known.
  std::atomic<double> request_ms;  // Its busy time for each request, of late.
  std::atomic<bool> stalled;       // For long enough that the watchdog would speak.
  std::atomic<double> utilisation;
  std::atomic<Millis> delay;  // The longest of late.
};

class Board {
 public:
  static Result<std::unique_ptr<Board>> create(int loops);
  // `memory` is another process's fd().
  static Result<std::unique_ptr<Board>> join(Fd memory, int loops);
  Board(const Board&) = delete;
  ~Board();

  int fd() const { return memory_.get(); }
  std::span<Slot> slots() const { return std::span(page_->slots).first(loops_); }
  std::span<Seat> seats() const { return std::span(page_->seats).first(loops_ * kSeatsPerSlot); }
  // The process that serves a slot, or else any that it has, or null.
  const Seat* occupant(int slot) const;

  int load(const Seat& seat) const { return seat.connections + slots()[seat.slot].queued; }
  // The least loaded process that listens on `port` and is not behind, or null.
  const Seat* with_room(int port, const Seat* except = nullptr) const;
  // How long a request that is passed to `seat` is likely to wait. A callback that has run for some
  // time is taken to need as much again.
  double expected_wait(const Seat& seat, double request_ms) const;
  // The process, in another slot than `from`, for which that is least, or null.
  const Seat* soonest(int port, const Seat& from) const;

 private:
  // Room for loops that are still draining after earlier reloads.
  static constexpr size_t kSeatsPerSlot = 4;

  struct Page {
    std::array<Slot, kMostLoops> slots;
    std::array<Seat, kMostLoops * kSeatsPerSlot> seats;
  };

  Board(Fd memory, Page* page, size_t loops)
      : memory_(std::move(memory)), page_(page), loops_(loops) {}

  Fd memory_;
  Page* page_;
  size_t loops_;
};

}  // namespace gyre::serve
