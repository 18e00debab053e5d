#include "cli/serving.h"

#include <algorithm>
#include <cmath>

#include "io/process/allowance.h"
#include "serve/control/socket.h"
#include "serve/log.h"
#include "serve/routes/shape.h"
#include "serve/words.h"

namespace gyre::cli {
namespace {

using serve::parse_number;

constexpr serve::Millis kDefaultShed = 150;
constexpr serve::Millis kDefaultWatchdog = 500;
constexpr int kSecondsInADay = 86'400;

Failure refuse(std::string_view flag, std::string_view value, std::string_view wanted) {
  return fail(
      "", std::string(flag) + " must be " + std::string(wanted) + ". Got: " + std::string(value));
}

std::optional<std::string_view> last_value(const runtime::Launch& launch, std::string_view flag) {
  const auto found = launch.options.find(flag);
  if (found == launch.options.end()) return std::nullopt;
  return found->second.back();
}

std::vector<std::string> all_values(const runtime::Launch& launch, std::string_view flag) {
  const auto found = launch.options.find(flag);
  return found == launch.options.end() ? std::vector<std::string>() : found->second;
}

// 0 if the flag is absent or negated.
Result<serve::Millis> milliseconds(const runtime::Launch& launch, std::string_view flag,
                                   serve::Millis by_default = 0) {
  const std::string_view value = last_value(launch, flag).value_or("false");
  if (value == "false") return 0;
  if (value == "true" && by_default > 0) return by_default;
  if (const auto number = parse_number(value, 1, kSecondsInADay * 1000)) return *number;
  return refuse(flag, value, "a number of milliseconds, from 1 to a day's");
}

Result<int> count_loops(std::string_view value) {
  if (value == "auto") return std::min(io::allowed_cpus(), serve::kMostLoops);
  if (const auto number = parse_number(value, 1, serve::kMostLoops)) return *number;
  return refuse("--loops", value, "auto, or from 1 to " + std::to_string(serve::kMostLoops));
}

Result<void> read_shedding(const runtime::Launch& launch, serve::Settings& settings) {
  constexpr int kMostInFlight = 1'000'000;
  settings.shed = GYRE_TRY(milliseconds(launch, "--shed", kDefaultShed));
  if (const auto value = last_value(launch, "--max-in-flight")) {
    const auto count = parse_number(*value, 1, kMostInFlight);
    if (!count) return refuse("--max-in-flight", *value, "a count of requests, from 1 to 1000000");
    settings.max_in_flight = *count;
  }
  settings.shed_spare = all_values(launch, "--shed-spare");
  for (const std::string& path : settings.shed_spare) {
    const auto is_in_path = [](char each) { return each > ' ' && each < 0x7f && each != '?'; };
    if (!path.starts_with('/') || !std::ranges::all_of(path, is_in_path))
      return refuse("--shed-spare", path, "a path as a client sends it, such as /health");
  }
  return {};
}

Result<void> read_bulkheads(const runtime::Launch& launch, serve::Settings& settings) {
  constexpr size_t kMostNamed = 32;
  settings.bulkheads = last_value(launch, "--bulkheads") != "false";
  settings.slow_routes = all_values(launch, "--slow-route");
  if (settings.slow_routes.empty()) return {};
  if (settings.slow_routes.size() > kMostNamed)
    return fail("", "--slow-route can be given at most 32 times");
  for (const std::string& pattern : settings.slow_routes) {
    if (!serve::parse_route_pattern(pattern))
      return refuse("--slow-route", pattern,
                    "a path of up to 11 segments with no query, and perhaps a method before it, "
                    "such as 'GET /customers/:id/report' or '/exports/*'");
  }
  if (settings.loops == 0) return fail("", "--slow-route needs --loops");
  if (settings.sticky)
    return fail("", "--slow-route cannot be used with --sticky, which keeps a client on one loop");
  return {};
}

}  // namespace

Result<io::Address> parse_endpoint(std::string_view flag, std::string_view value) {
  const size_t colon = value.rfind(':');
  std::string_view host = colon == std::string_view::npos ? "localhost" : value.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (host == "localhost") host = "127.0.0.1";
  if (const auto port = parse_number<uint16_t>(value.substr(colon + 1), 0, UINT16_MAX)) {
    if (const auto address = io::Address::from_ip(host, *port)) return *address;
  }
  return refuse(flag, value, "PORT or HOST:PORT, with an IP address or localhost as the host");
}

Result<void> apply_log_format(const runtime::Launch& launch) {
  const std::string_view format = last_value(launch, "--log-format").value_or("text");
  if (format != "text" && format != "json") return refuse("--log-format", format, "text or json");
  serve::set_log_format(format == "json" ? serve::LogFormat::kJson : serve::LogFormat::kText);
  return {};
}

Result<serve::Settings> serving_settings(const runtime::Launch& launch) {
  serve::Settings settings;
  // These do not run an application, so flags that are in GYRE_OPTIONS for one do not apply.
  if (launch.options.contains("--test") || launch.options.contains("--check")) return settings;

  settings.sticky = last_value(launch, "--sticky") == "true";
  GYRE_TRY(read_shedding(launch, settings));
  settings.watchdog = GYRE_TRY(milliseconds(launch, "--watchdog", kDefaultWatchdog));
  settings.watchdog_kill = GYRE_TRY(milliseconds(launch, "--watchdog-kill"));
  if (settings.watchdog_kill > 0) {
    // No loop is killed without a report of why.
    const serve::Millis asked = settings.watchdog > 0 ? settings.watchdog : kDefaultWatchdog;
    settings.watchdog = std::min(asked, settings.watchdog_kill);
    settings.loops = 1;
  }
  if (const auto value = last_value(launch, "--drain")) {
    const auto seconds = parse_number<double>(*value, 0, kSecondsInADay);
    if (!seconds) return refuse("--drain", *value, "a number of seconds, from 0 to a day's");
    settings.drain = std::llround(*seconds * 1000);
    settings.loops = 1;
  }
  if (const auto value = last_value(launch, "--start-timeout")) {
    const auto seconds = parse_number<double>(*value, 0.001, kSecondsInADay);
    if (!seconds) return refuse("--start-timeout", *value, "a number of seconds, up to a day's");
    settings.start_timeout = std::llround(*seconds * 1000);
  }
  if (const auto value = last_value(launch, "--recycle-memory")) {
    const auto megabytes = parse_number<uint64_t>(*value, 1, 1 << 24);
    if (!megabytes) return refuse("--recycle-memory", *value, "a whole number of megabytes");
    settings.recycle_memory = *megabytes << 20;
    settings.loops = 1;
  }
  settings.wait_ready = last_value(launch, "--wait-ready") == "true";
  if (settings.start_timeout || settings.wait_ready) settings.loops = 1;
  if (const auto value = last_value(launch, "--name")) {
    if (!serve::is_server_name(*value))
      return refuse("--name", *value,
                    "up to 48 letters, digits, '.', '_' or '-', and not a number");
    settings.name = *value;
    settings.loops = 1;
  }
  if (const auto value = last_value(launch, "--loops"))
    settings.loops = GYRE_TRY(count_loops(*value));
  GYRE_TRY(read_bulkheads(launch, settings));
  if (const auto value = last_value(launch, "--metrics")) {
    settings.metrics = GYRE_TRY(parse_endpoint("--metrics", *value));
  }
  const bool from_input = launch.arguments.empty() || launch.arguments.front() == "-";
  if (settings.loops > 0 && from_input && !launch.options.contains("--eval")) {
    return fail("", "--loops needs a script: loops cannot read one from standard input");
  }
  return settings;
}

}  // namespace gyre::cli
