#pragma once

// A table in memory that the supervisor and every loop's process map, so that each can see how the
// others are doing without asking them. It starts as zeroes. Every field is an atomic, and there is
// no lock, which a process could die holding.

#include <array>
#include <atomic>
#include <memory>
#include <span>

#include "base/fd.h"
#include "base/result.h"
#include "serve/limit/alarms.h"
#include "serve/phase.h"
#include "serve/routes/board.h"
#include "serve/settings.h"

namespace gyre::serve {

// The upper bounds of the latency buckets. One more bucket takes the rest.
constexpr auto kLatencyBounds =
    std::to_array<Millis>({5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10'000});

using Counter = std::atomic<uint64_t>;
using CountByPort = std::array<std::atomic<int>, kMostPorts>;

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
  Counter recycles;
  Counter diversions;             // Requests that it passed on, into the bulkhead or out of it.
  std::atomic<bool> in_bulkhead;  // The requests of slow routes go here.
  std::atomic<int> queued;      // Connections that other processes have passed and it has not read.
  CountByPort queued_admitted;  // Those of them that have their place under a maxConnections.
};

// Of the whole server.
struct Totals {
  Counter reloads;
  Counter failed_reloads;
};

// Of the file of one of the supervisor's Unix sockets. The inode is 0 if there is none.
struct FileIdentity {
  bool is_at(const char* path) const;

  std::atomic<uint64_t> device;
  std::atomic<uint64_t> inode;
};

// The state of one process. During a reload, a loop has two: the old and the new.
class alignas(64) ProcessRecord {
 public:
  Phase phase() const { return phase_; }
  // Whether other loops may pass it connections.
  bool takes(int port) const { return phase() == Phase::kServing && (ports & bit_of(port)) != 0; }
  bool reads_queue(int port) const {
    return phase() != Phase::kGone && phase() != Phase::kRetiring && phase() != Phase::kExiting &&
           (ports & bit_of(port)) != 0;
  }

  // The supervisor decides the phase, but the process says at once that it is exiting. So this is a
  // compare-and-swap, which fails if the phase is already as late, or the process has gone.
  bool enter(Phase phase);
  void vacate() { phase_ = Phase::kGone; }

  std::atomic<int> loop;  // Which of the N loops it runs.
  std::atomic<int> pid;
  std::atomic<int> generation;  // Of its code: see docs/threads.md.
  std::atomic<bool> listening;
  std::atomic<Ports> allowed;    // Those from which the supervisor lets it take connections.
  std::atomic<Ports> ports;      // Those from which it does.
  std::atomic<bool> has_worked;  // It has had a connection.
  std::atomic<bool> paused;      // In a debugger.
  std::atomic<int> connections;
  CountByPort connections_on;
  std::atomic<uint64_t> heap_bytes;
  std::atomic<uint64_t> live_heap_bytes;  // After the last full collection.
  std::atomic<uint64_t> heap_limit_bytes;
  std::atomic<int> in_flight;  // Requests that have begun, and whose responses have not ended.
  std::atomic<int> in_flight_limit;  // 0 while none is in force.
  std::atomic<int> http2_sessions;
  std::atomic<bool>
      reserved;  // It is in the bulkhead, which is in use, so other requests stay away.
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
  friend class LoopTable;

  std::atomic<Phase> phase_;
};

class LoopTable {
 public:
  static Result<std::unique_ptr<LoopTable>> create(int loops);
  // `memory` is another process's fd().
  static Result<std::unique_ptr<LoopTable>> join(Fd memory);
  LoopTable(const LoopTable&) = delete;
  ~LoopTable();

  int fd() const { return memory_.get(); }
  // The number changes when the server is scaled.
  std::span<LoopRecord> loops() const { return std::span(page_->loops).first(page_->loop_count); }
  // Also for a loop that is being added or removed, and so is not among loops().
  LoopRecord& loop(int index) const { return page_->loops[index]; }
  std::span<LoopRecord> all_loops() const { return page_->loops; }
  void set_loop_count(int loops) { page_->loop_count = loops; }
  RouteBoard& routes() const { return page_->routes; }
  Alarms& alarms() const { return page_->alarms; }
  Totals& totals() const { return page_->totals; }
  std::span<FileIdentity> socket_files() const { return page_->socket_files; }
  std::span<ProcessRecord> processes() const {
    return std::span(page_->processes).first(page_->process_count);
  }
  // A record for a process that is starting, or null if there is none left. Only one thread calls
  // it.
  ProcessRecord* occupy(int loop);
  // The process that serves a loop, or else one that is starting or leaving, or null.
  const ProcessRecord* process_of(int loop) const;

  int load(const ProcessRecord& process) const {
    return process.connections + loop(process.loop).queued;
  }
  // The least loaded process that listens on `port` and is neither behind nor reserved, or null.
  const ProcessRecord* with_room(int port, const ProcessRecord* except = nullptr) const;
  // Those of all loops, with the ones that are on their way from one process to another.
  int connections_on(int port) const;
  // The process that has the fewest connections on `port`, if they are under `limit`, or null.
  const ProcessRecord* emptiest(int port, double limit) const;
  // How long a request that is passed to `process` is likely to wait. A callback that has run for
  // some time is taken to need as much again, and a reserved process may block at any moment.
  double expected_wait(const ProcessRecord& process, double request_ms) const;
  // The process of another loop than `from`'s whose expected_wait() is shortest, or null.
  const ProcessRecord* soonest(int port, const ProcessRecord& from) const;
  // The process of the bulkhead that has the least to do, or null.
  const ProcessRecord* soonest_in_bulkhead(int port) const;

 private:
  // With room for loops that are still draining after earlier reloads. Unused pages cost nothing.
  static constexpr size_t kMostProcesses = 4096;

  struct Page {
    std::atomic<int> loop_count;
    std::atomic<size_t> process_count;  // The most that there have been at once.
    Totals totals;
    RouteBoard routes;
    Alarms alarms;
    std::array<FileIdentity, kMostPorts> socket_files;
    std::array<LoopRecord, kMostLoops> loops;
    std::array<ProcessRecord, kMostProcesses> processes;
  };

  LoopTable(Fd memory, Page* page) : memory_(std::move(memory)), page_(page) {}

  Fd memory_;
  Page* page_;
};

}  // namespace gyre::serve
