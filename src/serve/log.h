#pragma once

// gyre's own reports, on standard error.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace gyre::serve {

// What a report is about, for programs that read it.
struct Event {
  std::string_view name;  // Such as "reload-failed". docs/operating.md lists them.
  int loop = -1;
  int pid = 0;
};

enum class LogFormat { kText, kJson };

// Before any thread starts.
void set_log_format(LogFormat format);
// `listener` hears of each later report from this thread. An empty one ends that.
void listen_to_log(std::function<void(std::string_view text, Event event)> listener);

// Writes one report, in one write. It drops the text rather than wait for a reader, because
// whoever calls it is what keeps the server answering.
void log(std::string_view text, Event event = {});
// The report as log() writes it, with its newline. It is cut to fit in one write to a pipe.
std::string format_report(std::string_view text, Event event);

// Writes control characters as \xNN, so that a script's or a client's text stays on its line and
// cannot drive a terminal.
std::string printable(std::string_view text);
// The same, but newlines stay.
std::string printable_lines(std::string_view text);

// Milliseconds since 1970.
int64_t wall_time();

}  // namespace gyre::serve
