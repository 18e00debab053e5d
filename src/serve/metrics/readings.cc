#include "serve/metrics/readings.h"

#include <algorithm>

#include "serve/process_memory.h"

namespace gyre::serve {
namespace {

std::string_view state_of(const ProcessRecord& process) {
  const Phase phase = process.phase();
  return phase == Phase::kServing && process.stalled ? "stalled" : name_of(phase);
}

void read_process(const ProcessRecord& process, Reading& reading) {
  reading.pid = process.pid;
  reading.state = state_of(process);
  reading.up = process.phase() == Phase::kServing ? 1 : 0;
  reading.utilisation = process.utilisation;
  reading.delay = to_seconds(process.delay);
  reading.heap = process.heap_bytes;
  reading.resident = read_memory(reading.pid).resident;
  reading.connections = process.connections;
  reading.in_flight_limit = process.in_flight_limit;
  reading.bulkhead = process.reserved ? 1 : 0;
}

Reading read_counters(const LoopRecord& loop) {
  Reading reading;
  reading.busy = to_seconds(loop.busy_ms);
  for (const Counter& bucket : loop.latencies) reading.requests += bucket;
  reading.http2_requests = loop.http2_requests;
  reading.client_errors = loop.statuses[3];
  reading.server_errors = loop.statuses[4];
  reading.sheds = loop.sheds;
  reading.takeovers = loop.takeovers;
  reading.stalls = loop.stalls;
  reading.restarts = loop.restarts;
  reading.recycles = loop.recycles;
  reading.diversions = loop.diversions;
  return reading;
}

}  // namespace

std::vector<Reading> read_loops(const LoopTable& table) {
  std::vector<Reading> readings;
  for (const LoopRecord& loop : table.loops()) {
    const ProcessRecord* process = table.process_of(static_cast<int>(readings.size()));
    readings.push_back(read_counters(loop));
    if (process) read_process(*process, readings.back());
  }
  for (const ProcessRecord& process : table.processes()) {
    const size_t loop = process.loop;
    if (process.phase() == Phase::kGone || loop >= readings.size()) continue;
    readings[loop].in_flight += process.in_flight;
    readings[loop].http2_sessions += process.http2_sessions;
  }
  return readings;
}

Sums read_sums(const LoopTable& table) {
  Sums sums;
  uint64_t latency_ms = 0;
  for (const LoopRecord& loop : table.all_loops()) {
    for (size_t i = 0; i < sums.latencies.size(); i++) sums.latencies[i] += loop.latencies[i];
    latency_ms += loop.latency_ms;
    const Reading reading = read_counters(loop);
    sums.requests += reading.requests;
    sums.client_errors += reading.client_errors;
    sums.server_errors += reading.server_errors;
    sums.sheds += reading.sheds;
    sums.takeovers += reading.takeovers;
  }
  sums.latency_seconds = to_seconds(latency_ms);
  return sums;
}

bool is_ready(const LoopTable& table) {
  return std::ranges::any_of(table.processes(), [](const ProcessRecord& process) {
    return process.phase() == Phase::kServing && process.listening && !process.stalled;
  });
}

}  // namespace gyre::serve
