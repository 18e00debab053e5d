#include "runtime/diagnostics/fatal_report.h"

#include <execinfo.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <uv.h>

#include <cstdio>
#include <ctime>
#include <iomanip>
#include <sstream>

#include "base/c_pointer.h"
#include "base/fd.h"
#include "io/process/stdio.h"
#include "runtime/diagnostics/heap.h"

namespace gyre::runtime {
namespace {

thread_local std::optional<FatalReport> prepared;

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
}

std::string format_time(const std::tm& time, const char* format) {
  return (std::ostringstream() << std::put_time(&time, format)).str();
}

std::string quote(const std::string& text) {
  return (std::ostringstream() << std::quoted(text)).str();
}

Figures process_figures() {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  size_t resident = 0;
  uv_resident_set_memory(&resident);
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  };
  return {{"free_memory", uv_get_free_memory()},
          {"rss", resident},
          {"user_seconds", seconds(usage.ru_utime)},
          {"kernel_seconds", seconds(usage.ru_stime)},
          {"max_rss", usage.ru_maxrss * 1024},
          {"major_faults", usage.ru_majflt},
          {"minor_faults", usage.ru_minflt},
          {"reads", usage.ru_inblock},
          {"writes", usage.ru_oublock}};
}

void write_report(FatalReport report, const std::string& event) {
  const auto fill = [&](std::string_view name, const std::string& json) {
    replace_all(report.text, "\"\\u0000" + std::string(name) + "\"", json);
  };
  const std::time_t now = std::time(nullptr);
  std::tm time{};
  const std::string stamp = format_time(*::localtime_r(&now, &time), "%Y%m%d.%H%M%S");
  replace_all(report.path, {"\0", 1}, stamp);
  fill("event", quote(event));
  fill("time", quote(format_time(*::gmtime_r(&now, &time), "%FT%TZ")));
  fill("timestamp", quote(std::to_string(now * 1000)));
  for (const Figures& figures : {heap_figures(v8::Isolate::GetCurrent()), process_figures()}) {
    for (const auto& [name, value] : figures) fill(name, std::to_string(value));
  }
  std::string frames;
  for (const std::string& frame : native_stack())
    frames += (frames.empty() ? "{\"symbol\": " : ", {\"symbol\": ") + quote(frame) + "}";
  fill("native_stack", "[" + frames + "]");
  replace_all(report.text, "\\u0000stamp", stamp);

  if (report.path == "stdout" || report.path == "stderr") {
    std::ignore = io::write_fully(report.path == "stdout" ? STDOUT_FILENO : STDERR_FILENO,
                                  as_bytes(report.text));
    return;
  }
  // The environment often holds secrets.
  const Fd file(::open(report.path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  const bool written = file.get() >= 0 && ::dprintf(file.get(), "%s", report.text.c_str()) >= 0;
  std::fprintf(stderr,
               written ? "\nWriting Node.js report to file: %s\nNode.js report completed\n"
                       : "\nFailed to write Node.js report file: %s\n",
               report.path.c_str());
}

// Ends the process as engine::Isolate's own handler does.
void on_no_memory(const char* where, const v8::OOMDetails& details) {
  const std::string event = std::string("Allocation failed - ") +
                            (details.is_heap_oom ? "JavaScript heap" : "process") +
                            " out of memory";
  std::fprintf(stderr, "FATAL ERROR: %s %s\n", where, event.c_str());
  if (auto report = std::exchange(prepared, std::nullopt)) write_report(*std::move(report), event);
  std::abort();
}

}  // namespace

void set_fatal_report(v8::Isolate* isolate, std::optional<FatalReport> report) {
  prepared = std::move(report);
  isolate->SetOOMErrorHandler(on_no_memory);
}

std::vector<std::string> native_stack() {
  std::array<void*, 64> addresses{};
  const int count = ::backtrace(addresses.data(), addresses.size());
  const CPointer<char*, ::free> lines(::backtrace_symbols(addresses.data(), count));
  if (!lines) return {};
  return {lines.get(), lines.get() + count};
}

}  // namespace gyre::runtime
