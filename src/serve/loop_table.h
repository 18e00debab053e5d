#pragma once

// A table in memory that the supervisor and every loop's process map, so that each can see how the
// others are doing without asking them. It starts as zeroes. Every field is an atomic, and there is
// no lock, which a process could die holding.

#include <array>
#include <atomic>
#include <initializer_list>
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

// The totals of one of the N loops. They carry on when its process is replaced.
struct alignas(64) LoopRecord {
  void count_request(Millis latency);

  std::array<Counter, kLatencyBounds.size() + 1> latencies;
  Counter latency_ms;
  std::array<Counter, 5> statuses;  // Responses by class: 1xx to 5xx.
  Counter http2_requests;
  Counter busy_ms;
  Counter sheds;
  Counter takeovers;
  Counter stalls;
  Counter restarts;
  std::atomic<int> queued;  // Connections that other processes have passed and it has not read.
};

enum class Phase {
  kVacant,    // No process has this record.
  kStarting,  // The application is loading.
  kServing,
  kRetiring,  // It is leaving, and other processes take over its connections.
  kDraining,  // It is leaving, and its connections end with it.
};

// The state of one process. During a reload, a loop has two: the old and the new.
class alignas(64) ProcessRecord {
 public:
  Phase phase() const { return phase_; }
  bool takes(int port) const { return phase() == Phase::kServing && (ports >> port & 1) != 0; }

  // The supervisor, the loop and its sentinel may all change the phase at the same moment. So each
  // change is a compare-and-swap from the phases that allow it, and says whether it happened.
  bool occupy() { return change({Phase::kVacant}, Phase::kStarting); }
  bool begin_serving() { return change({Phase::kStarting}, Phase::kServing); }
  // `how` is kRetiring or kDraining. A process that is already leaving goes on as it began.
  bool begin_leaving(Phase how) { return change({Phase::kStarting, Phase::kServing}, how); }
  // For when the whole server stops, and no process is left to take over.
  bool drain_instead_of_retiring() { return change({Phase::kRetiring}, Phase::kDraining); }
  // Once the process has ended.
  bool vacate() {
    return change({Phase::kStarting, Phase::kServing, Phase::kRetiring, Phase::kDraining},
                  Phase::kVacant);
  }

  std::atomic<int> loop;  // Which of the N loops it runs.
  std::atomic<int> pid;
  std::atomic<bool> listening;
  std::atomic<uint64_t> ports;  // A bit for each of the supervisor's ports that it listens on.
  std::atomic<int> connections;
  std::atomic<uint64_t> heap_bytes;
  std::atomic<int> in_flight;  // Requests that have begun, and whose responses have not ended.
  std::atomic<int> http2_sessions;
  // Its sentinel writes the rest.
  std::atomic<bool> is_waiting;     // For events, with nothing to do.
  std::atomic<bool> behind;         // A new request would have to wait.
  std::atomic<Millis> in_callback;  // How long the current callback has run.
  std::atomic<int> backlog;         // Requests that wait for it. Counted only while it is behind.
  std::atomic<double> request_ms;   // Busy time divided by requests, over the last 250 ms.
  std::atomic<bool> stalled;        // The current callback has run past the watchdog's limit.
  std::atomic<double> utilisation;
  std::atomic<Millis> delay;  // The longest time in the last second without a look for events.

 private:
  bool change(std::initializer_list<Phase> from, Phase to);

  std::atomic<Phase> phase_;
};

class LoopTable {
 public:
  static Result<std::unique_ptr<LoopTable>> create(int loops);
  // `memory` is another process's fd().
  static Result<std::unique_ptr<LoopTable>> join(Fd memory, int loops);
  LoopTable(const LoopTable&) = delete;
  ~LoopTable();

  int fd() const { return memory_.get(); }
  std::span<LoopRecord> loops() const { return std::span(page_->loops).first(loops_); }
  std::span<ProcessRecord> processes() const {
    return std::span(page_->processes).first(loops_ * kProcessesPerLoop);
  }
  // The process that serves a loop, or else one that is starting or leaving, or null.
  const ProcessRecord* process_of(int loop) const;

  int load(const ProcessRecord& process) const {
    return process.connections + loops()[process.loop].queued;
  }
  // The least loaded process that listens on `port` and is not behind, or null.
  const ProcessRecord* with_room(int port, const ProcessRecord* except = nullptr) const;
  // How long a request that is passed to `process` is likely to wait. A callback that has run for
  // some time is taken to need as much again.
  double expected_wait(const ProcessRecord& process, double request_ms) const;
  // The process of another loop than `from`'s whose expected_wait() is shortest, or null.
  const ProcessRecord* soonest(int port, const ProcessRecord& from) const;

 private:
  // Room for loops that are still draining after earlier reloads.
  static constexpr size_t kProcessesPerLoop = 4;

  struct Page {
    std::array<LoopRecord, kMostLoops> loops;
    std::array<ProcessRecord, kMostLoops * kProcessesPerLoop> processes;
  };

  LoopTable(Fd memory, Page* page, size_t loops)
      : memory_(std::move(memory)), page_(page), loops_(loops) {}

  Fd memory_;
  Page* page_;
  size_t loops_;
};

}  // namespace gyre::serve
