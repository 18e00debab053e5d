#pragma once

#include <v8-isolate.h>

#include <optional>
#include <string>
#include <vector>

namespace gyre::runtime {

// The diagnostic report for when V8 runs out of memory. No script can run then, so lib/ writes the
// text beforehand. In place of each value that is not yet known it has the JSON string of a NUL
// and a name: one of heap_figures(), or of those in fatal_report.cc.
struct FatalReport {
  std::string text;
  std::string path;  // Or "stdout" or "stderr". A NUL in it stands for the date and time.
};

// For the calling thread's isolate. With nothing, no report is written.
void set_fatal_report(v8::Isolate* isolate, std::optional<FatalReport> report);

// A line for each native function that the calling thread is in.
std::vector<std::string> native_stack();

}  // namespace gyre::runtime
