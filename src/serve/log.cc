#include "serve/log.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <climits>
#include <format>
#include <ranges>

#include "serve/json.h"

namespace gyre::serve {
namespace {

LogFormat log_format = LogFormat::kText;
thread_local std::function<void(std::string_view, Event)> log_listener;

std::string_view level_of(std::string_view event) {
  if (event.ends_with("-failed") || event == "loop-ended" || event == "watchdog-kill")
    return "error";
  constexpr std::string_view kWarnings[] = {"stall", "drain-timeout", "output-dropped",
                                            "recycling"};
  return std::ranges::contains(kWarnings, event) ? "warn" : "info";
}

std::string as_json(std::string_view text, Event event) {
  // Not gmtime(), which reads the environment while a script on another thread may change it.
  const std::chrono::sys_time time(std::chrono::milliseconds{wall_time()});
  std::string line =
      std::format(R"({{"time":"{:%FT%TZ}","level":"{}","name":"gyre","event":{})", time,
                  level_of(event.name), json_string(event.name.empty() ? "notice" : event.name));
  if (event.loop >= 0) line += std::format(R"(,"loop":{})", event.loop);
  return line + std::format(R"(,"pid":{},"msg":{}}})", event.pid != 0 ? event.pid : getpid(),
                            json_string(text));
}

}  // namespace

void set_log_format(LogFormat format) { log_format = format; }

void listen_to_log(std::function<void(std::string_view, Event)> listener) {
  log_listener = std::move(listener);
}

std::string format_report(std::string_view text, Event event) {
  for (text = text.substr(0, PIPE_BUF);; text.remove_suffix(text.size() / 16 + 1)) {
    const std::string line =
        log_format == LogFormat::kJson ? as_json(text, event) : "gyre: " + std::string(text);
    if (line.size() < PIPE_BUF) return line + '\n';
  }
}

void log(std::string_view text, Event event) {
  if (log_listener) log_listener(text, event);
  const std::string line = format_report(text, event);
  pollfd output{.fd = STDERR_FILENO, .events = POLLOUT};
  if (poll(&output, 1, 0) == 1) std::ignore = write(STDERR_FILENO, line.data(), line.size());
}

std::string printable(std::string_view text) {
  std::string result;
  for (size_t i = 0; i < text.size(); i++) {
    // U+0080 to U+009F are controls too.
    const bool is_c1 = text[i] == '\xc2' && i + 1 < text.size() && (text[i + 1] & 0xe0) == 0x80;
    const auto byte = static_cast<uint8_t>(text[is_c1 ? ++i : i]);
    if (is_c1 || byte < ' ' || byte == 0x7f) {
      result += std::format("\\x{:02x}", byte);
    } else {
      result += text[i];
    }
  }
  return result;
}

std::string printable_lines(std::string_view text) {
  std::string result;
  for (const auto line : std::views::split(text, '\n'))
    result += printable(std::string_view(line)) + '\n';
  if (!result.empty()) result.pop_back();
  return result;
}

int64_t wall_time() {
  using namespace std::chrono;
  return duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count();
}

}  // namespace gyre::serve
