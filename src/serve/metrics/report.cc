#include "serve/metrics/report.h"

#include <algorithm>
#include <format>
#include <ranges>

#include "serve/json.h"

namespace gyre::serve {
namespace {

struct Metric {
  std::string_view name;
  std::string_view key;  // In JSON.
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
  {"loop_resident_bytes", "resident", &Reading::resident, "Resident memory of the loop's process."},
  {"loop_connections", "connections", &Reading::connections, "Open connections from clients."},
  {"requests_total", "requests", &Reading::requests, "HTTP/1 and HTTP/2 requests that the application answered."},
  {"requests_in_flight", "inFlight", &Reading::in_flight, "Requests that have begun, and whose responses have not ended."},
  {"requests_in_flight_limit", "inFlightLimit", &Reading::in_flight_limit, "The limit on requests in flight, or 0 while none is in force."},
  {"http2_requests_total", "http2Requests", &Reading::http2_requests, "HTTP/2 requests that the application answered."},
  {"http2_sessions", "http2Sessions", &Reading::http2_sessions, "Open HTTP/2 sessions with clients."},
  {"sheds_total", "sheds", &Reading::sheds, "Requests that gyre answered 503, because of overload."},
  {"takeovers_total", "takeovers", &Reading::takeovers, "Requests that another loop took over from this one."},
  {"stalls_total", "stalls", &Reading::stalls, "Callbacks that ran past the watchdog's limit."},
  {"restarts_total", "restarts", &Reading::restarts, "Times that the loop was started again after it ended."},
  {"recycles_total", "recycles", &Reading::recycles, "Times that the loop was replaced because of its memory."},
  {"loop_bulkhead", "bulkhead", &Reading::bulkhead, "Whether the loop is kept for the requests of slow routes."},
  {"diversions_total", "diversions", &Reading::diversions, "Requests that the loop passed on, to keep slow routes and the others apart."},
};
// clang-format on

std::string whole(double value, std::string_view unit = {}) {
  return std::format("{:.0f}{}", value, unit);
}

struct Column {
  std::string_view title;
  double Reading::* value;
  double scale = 1;
  std::string_view unit;
};

constexpr double kPerMegabyte = 1.0 / (1 << 20);
constexpr Column kColumns[] = {
    {"BUSY", &Reading::utilisation, 100, "%"},
    {"DELAY", &Reading::delay, 1000, " ms"},
    {"ACTIVE", &Reading::in_flight},
    {"MEMORY", &Reading::resident, kPerMegabyte, " MB"},
    {"HEAP", &Reading::heap, kPerMegabyte, " MB"},
    {"CONNS", &Reading::connections},
    {"REQUESTS", &Reading::requests},
    {"5XX", &Reading::server_errors},
    {"SHEDS", &Reading::sheds},
    {"TAKEOVERS", &Reading::takeovers},
    {"STALLS", &Reading::stalls},
    {"RESTARTS", &Reading::restarts},
};

// Metrics that end in _total are counters, and the rest are gauges.
std::string heading(std::string_view name, std::string_view help, std::string_view type = {}) {
  if (type.empty()) type = name.ends_with("_total") ? "counter" : "gauge";
  return std::format("# HELP gyre_{0} {1}\n# TYPE gyre_{0} {2}\n", name, help, type);
}

std::string status_classes(const LoopTable& table) {
  std::string text = heading("responses_total", "The application's responses, by their status.");
  for (const auto& [loop, record] : std::views::enumerate(table.loops())) {
    for (const auto& [index, count] : std::views::enumerate(record.statuses)) {
      text += std::format("gyre_responses_total{{loop=\"{}\",class=\"{}xx\"}} {}\n", loop,
                          index + 1, count.load());
    }
  }
  return text;
}

std::string latency_histogram(const Sums& sums) {
  constexpr std::string_view kName = "request_duration_seconds";
  std::string text = heading(
      kName, "From reading a request's head to sending the last of its response.", "histogram");
  uint64_t count = 0;
  for (size_t bucket = 0; bucket < sums.latencies.size(); bucket++) {
    count += sums.latencies[bucket];
    const std::string bound = bucket < kLatencyBounds.size()
                                  ? std::format("{}", to_seconds(kLatencyBounds[bucket]))
                                  : "+Inf";
    text += std::format("gyre_{}_bucket{{le=\"{}\"}} {}\n", kName, bound, count);
  }
  return text +
         std::format("gyre_{0}_sum {1}\ngyre_{0}_count {2}\n", kName, sums.latency_seconds, count);
}

// A route's text is printable ASCII, which a label escapes as JSON does.
std::string slow_route_metrics(const std::vector<SlowRoute>& routes) {
  const auto family = [&](std::string_view name, std::string_view help, auto read) {
    std::string text = heading(name, help);
    for (const SlowRoute& route : routes)
      text += std::format("gyre_{}{{route={}}} {}\n", name, json_string(route.text), read(route));
    return text;
  };
  return family("slow_route", "1 if the slow route is kept apart from the others, or else 0.",
                [](const SlowRoute& route) { return int{route.is_confined}; }) +
         family("slow_route_block_seconds", "How long the slow route usually blocks a loop.",
                [](const SlowRoute& route) { return to_seconds(route.usual_block); });
}

std::string single(std::string_view name, std::string_view help, uint64_t value) {
  return heading(name, help) + std::format("gyre_{} {}\n", name, value);
}

std::string loop_json(const Reading& reading) {
  const std::string values = json_items(kMetrics, [&](const Metric& metric) {
    return std::format(R"("{}":{})", metric.key, reading.*metric.value);
  });
  return std::format(R"({{"pid":{},"state":"{}",{},"clientErrors":{},"serverErrors":{}}})",
                     reading.pid, reading.state, values, reading.client_errors,
                     reading.server_errors);
}

std::string stall_json(const Stall& stall) {
  return std::format(R"({{"loop":{},"began":{},"duration":{},"ended":{},"request":{},"place":{}}})",
                     stall.loop, stall.began, to_seconds(stall.duration), stall.ended,
                     json_string(stall.request.view()), json_string(stall.place.view()));
}

std::string slow_route_json(const SlowRoute& route) {
  return std::format(
      R"({{"route":{},"named":{},"keptApart":{},"block":{},"requests":{},"blocks":{}}})",
      json_string(route.text), route.is_named, route.is_confined, to_seconds(route.usual_block),
      route.requests, route.blocks);
}

std::string happening_json(const Monitor::Happening& happening) {
  return std::format(R"({{"time":{},"event":{},"text":{}}})", happening.time,
                     json_string(happening.event), json_string(happening.text));
}

std::string loops_table(const std::vector<Reading>& readings) {
  const auto start = [](auto... cells) { return std::format("{:<4} {:>7}  {:<8}", cells...); };
  std::vector rows{start("LOOP", "PID", "STATE")};
  for (const auto& [loop, reading] : std::views::enumerate(readings))
    rows.push_back(start(loop, reading.pid, reading.state));
  for (const Column& column : kColumns) {
    std::vector cells{std::string(column.title)};
    for (const Reading& reading : readings)
      cells.push_back(whole(reading.*column.value * column.scale, column.unit));
    const size_t width = std::ranges::max(cells, {}, &std::string::size).size() + 2;
    for (size_t i = 0; i < rows.size(); i++) rows[i] += std::format("{:>{}}", cells[i], width);
  }
  std::string text;
  for (const std::string& row : rows) text += row + '\n';
  return text;
}

std::string slow_routes_list(const std::vector<SlowRoute>& routes,
                             const std::vector<Reading>& readings) {
  if (routes.empty()) return {};
  std::string reserved;
  for (const auto& [loop, reading] : std::views::enumerate(readings)) {
    if (reading.bulkhead > 0) reserved += std::format("{} {}", reserved.empty() ? "" : ",", loop);
  }
  std::string text = "\nSlow routes" + (reserved.empty() ? "" : ", now on loop" + reserved) + ":\n";
  for (const SlowRoute& route : routes) {
    text += std::format("  {}: {} requests, {} blocks", route.text, route.requests, route.blocks);
    if (route.usual_block > 0) text += std::format(" of about {} ms", route.usual_block);
    text += route.is_confined ? "\n" : " (not kept apart)\n";
  }
  return text;
}

std::string age(int64_t time) {
  const double seconds = to_seconds(std::max<int64_t>(wall_time() - time, 0));
  if (seconds < 120) return whole(seconds, " s ago");
  return seconds < 7200 ? whole(seconds / 60, " min ago") : whole(seconds / 3600, " h ago");
}

std::string_view first_line(std::string_view text) { return text.substr(0, text.find('\n')); }

}  // namespace

std::string prometheus_text(const Monitor& monitor) {
  const LoopTable& table = monitor.table();
  const std::vector<Reading> readings = read_loops(table);
  std::string text;
  for (const Metric& metric : kMetrics) {
    text += heading(metric.name, metric.help);
    for (const auto& [loop, reading] : std::views::enumerate(readings)) {
      text +=
          std::format("gyre_{}{{loop=\"{}\"}} {:.15g}\n", metric.name, loop, reading.*metric.value);
    }
  }
  return text + status_classes(table) + latency_histogram(read_sums(table)) +
         single("reloads_total", "Reloads that replaced the code.", table.totals().reloads) +
         single("failed_reloads_total", "Reloads after which the old code kept serving.",
                table.totals().failed_reloads) +
         slow_route_metrics(monitor.slow_routes()) + monitor.application().text();
}

std::string status_json(const Monitor& monitor) {
  const LoopTable& table = monitor.table();
  return std::format(
      R"({{"time":{},"reloads":{},"failedReloads":{},)"
      R"("loops":[{}],"slowRoutes":[{}],"stalls":[{}],"events":[{}]}})"
      "\n",
      wall_time(), table.totals().reloads.load(), table.totals().failed_reloads.load(),
      json_items(read_loops(table), loop_json), json_items(monitor.slow_routes(), slow_route_json),
      json_items(monitor.stalls(), stall_json), json_items(monitor.happenings(), happening_json));
}

std::string status_table(const Monitor& monitor) {
  constexpr int kShown = 5;
  const std::vector<Reading> readings = read_loops(monitor.table());
  std::string text = loops_table(readings) + slow_routes_list(monitor.slow_routes(), readings);
  if (!monitor.stalls().empty()) text += "\nLatest stalls:\n";
  for (const Stall& stall : monitor.stalls() | std::views::take(kShown)) {
    text += std::format("  {}: loop {}, {} ms{} {}\n    {}\n", age(stall.began), stall.loop,
                        stall.duration, stall.ended ? "" : " so far", stall.request.view(),
                        first_line(stall.place.view()));
  }
  if (!monitor.happenings().empty()) text += "\nLatest events:\n";
  for (const Monitor::Happening& happening : monitor.happenings() | std::views::take(kShown))
    text += std::format("  {}: {}\n", age(happening.time), first_line(happening.text));
  return text;
}

}  // namespace gyre::serve
