#include "serve/metrics/report.h"

#include <algorithm>
#include <format>
#include <ranges>

#include "serve/json.h"

namespace gyre::serve {
namespace {

// One loop at one moment.
struct Reading {
  int pid = 0;
  std::string_view state = "down";
  double up = 0, utilisation = 0, delay = 0, heap = 0, connections = 0;
  double busy = 0, requests = 0, sheds = 0, takeovers = 0, stalls = 0, restarts = 0;
};

struct Metric {
  std::string_view name;  // Those that end in _total are counters, and the rest are gauges.
  std::string_view key;   // In JSON.
  double Reading::* value;
  std::string_view help;
};

// clang-format off
constexpr Metric kMetrics[] = {
  {"loop_up", "up", &Reading::up, "Whether the loop is serving."},
  {"loop_utilization", "utilization", &Reading::utilisation, "Share of the last 250 ms not spent waiting for events."},
  {"loop_busy_seconds_total", "busy", &Reading::busy, "Time not spent waiting for events."},
  {"loop_delay_seconds", "delay", &Reading::delay, "Longest time in the last second without a look for events."},
  {"loop_heap_bytes", "heap", &Reading::heap, "JavaScript heap in use."},
  {"loop_connections", "connections", &Reading::connections, "Open connections from clients."},
  {"requests_total", "requests", &Reading::requests, "HTTP/1 requests that the application answered."},
  {"sheds_total", "sheds", &Reading::sheds, "Requests answered 503 for having waited too long."},
  {"takeovers_total", "takeovers", &Reading::takeovers, "Requests that another loop took over from this one."},
  {"stalls_total", "stalls", &Reading::stalls, "Callbacks that ran past the watchdog's limit."},
  {"restarts_total", "restarts", &Reading::restarts, "Times that the loop was started again after it ended."},
};
// clang-format on

double seconds(uint64_t milliseconds) { return static_cast<double>(milliseconds) / 1000; }

std::string_view state_of(const ProcessRecord& process) {
  const Phase phase = process.phase();
  return phase == Phase::kServing && process.stalled ? "stalled" : name_of(phase);
}

std::vector<Reading> read(const LoopTable& table) {
  std::vector<Reading> readings;
  for (const LoopRecord& loop : table.loops()) {
    Reading reading;
    if (const ProcessRecord* process = table.process_of(static_cast<int>(readings.size()))) {
      reading.pid = process->pid;
      reading.state = state_of(*process);
      reading.up = process->phase() == Phase::kServing ? 1 : 0;
      reading.utilisation = process->utilisation;
      reading.delay = seconds(process->delay);
      reading.heap = process->heap_bytes;
      reading.connections = process->connections;
    }
    reading.busy = seconds(loop.busy_ms);
    for (const Counter& bucket : loop.latencies) reading.requests += bucket;
    reading.sheds = loop.sheds;
    reading.takeovers = loop.takeovers;
    reading.stalls = loop.stalls;
    reading.restarts = loop.restarts;
    readings.push_back(reading);
  }
  return readings;
}

std::string latency_histogram(const LoopTable& table) {
  constexpr std::string_view kName = "gyre_request_duration_seconds";
  std::string text = std::format(
      "# HELP {0} From reading a request's head to sending the last of its response.\n"
      "# TYPE {0} histogram\n",
      kName);
  uint64_t count = 0;
  for (size_t bucket = 0; bucket <= kLatencyBounds.size(); bucket++) {
    for (const LoopRecord& loop : table.loops()) count += loop.latencies[bucket];
    const std::string bound = bucket < kLatencyBounds.size()
                                  ? std::format("{}", seconds(kLatencyBounds[bucket]))
                                  : "+Inf";
    text += std::format("{}_bucket{{le=\"{}\"}} {}\n", kName, bound, count);
  }
  uint64_t sum = 0;
  for (const LoopRecord& loop : table.loops()) sum += loop.latency_ms;
  return text + std::format("{0}_sum {1}\n{0}_count {2}\n", kName, seconds(sum), count);
}

}  // namespace

bool is_ready(const LoopTable& table) {
  return std::ranges::any_of(table.processes(), [](const ProcessRecord& process) {
    return process.phase() == Phase::kServing && process.listening && !process.stalled;
  });
}

std::string prometheus_text(const LoopTable& table) {
  const std::vector<Reading> readings = read(table);
  std::string text;
  for (const Metric& metric : kMetrics) {
    text += std::format("# HELP gyre_{0} {1}\n# TYPE gyre_{0} {2}\n", metric.name, metric.help,
                        metric.name.ends_with("_total") ? "counter" : "gauge");
    for (const auto& [loop, reading] : std::views::enumerate(readings)) {
      text +=
          std::format("gyre_{}{{loop=\"{}\"}} {:.15g}\n", metric.name, loop, reading.*metric.value);
    }
  }
  return text + latency_histogram(table);
}

std::string status_json(const LoopTable& table, const Stalls& stalls) {
  std::string text = R"({"loops":[)";
  for (const Reading& reading : read(table)) {
    if (text.ends_with('}')) text += ',';
    text += std::format(R"({{"pid":{},"state":"{}")", reading.pid, reading.state);
    for (const Metric& metric : kMetrics) {
      text += std::format(R"(,"{}":{})", metric.key, reading.*metric.value);
    }
    text += '}';
  }
  text += R"(],"stalls":[)";
  for (const Stall& stall : stalls) {
    if (text.ends_with('}')) text += ',';
    text +=
        std::format(R"({{"loop":{},"began":{},"duration":{},"ended":{},"request":{},"place":{}}})",
                    stall.loop, stall.began, seconds(stall.duration), stall.ended,
                    json_string(stall.request.view()), json_string(stall.place.view()));
  }
  return text + "]}\n";
}

std::string status_table(const LoopTable& table, const Stalls& stalls) {
  const auto row = [](auto... cells) {
    return std::format(
        "{:<4} {:>7}  {:<8} {:>4} {:>8} {:>7} {:>6} {:>10} {:>7} {:>9} {:>6} {:>8}\n", cells...);
  };
  std::string text = row("LOOP", "PID", "STATE", "BUSY", "DELAY", "HEAP", "CONNS", "REQUESTS",
                         "SHEDS", "TAKEOVERS", "STALLS", "RESTARTS");
  const auto whole = [](double value, std::string_view unit = {}) {
    return std::format("{:.0f}{}", value, unit);
  };
  const std::vector<Reading> readings = read(table);
  for (const auto& [loop, r] : std::views::enumerate(readings)) {
    text += row(loop, r.pid, r.state, whole(r.utilisation * 100, "%"), whole(r.delay * 1000, " ms"),
                whole(r.heap / (1 << 20), " MB"), whole(r.connections), whole(r.requests),
                whole(r.sheds), whole(r.takeovers), whole(r.stalls), whole(r.restarts));
  }
  if (!stalls.empty()) text += "\nLatest stalls:\n";
  for (const Stall& stall : stalls | std::views::take(5)) {
    const std::string_view place = stall.place.view();
    text += std::format("  loop {}, {} ms{} {}\n    {}\n", stall.loop, stall.duration,
                        stall.ended ? "" : " so far", stall.request.view(),
                        place.substr(0, place.find('\n')));
  }
  return text;
}

}  // namespace gyre::serve
