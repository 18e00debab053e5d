#include "cli/serving.h"

#include <algorithm>
#include <cmath>

#include "io/process/allowance.h"
#include "serve/control/socket.h"
#include "serve/log.h"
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
  settings.shed = GYRE_TRY(milliseconds(launch, "--shed", kDefaultShed));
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
