#pragma once

#include <list>

#include "serve/metrics/exposition.h"

namespace gyre::serve {

// The metrics that the application publishes in each of its processes, as one set. Counters and
// histograms are added up, and keep what ended processes had counted. Any other metric comes from
// each loop's newest process.
class ApplicationMetrics {
 public:
  // Of the series that are kept from processes that have ended. Past it, they start again from 0.
  static constexpr size_t kMostKeptSeries = 100'000;

  // Replaces what the process published before. Returns the first line that was left out, if any.
  std::string update(int pid, int loop, std::string_view text);
  void on_end(int pid);
  // Whether the process is known to publish nothing.
  bool is_silent(int pid) const;
  std::string text() const;

 private:
  struct Publisher {
    int pid;
    int loop;
    Families families;
  };

  std::list<Publisher> publishers_;  // The newest first.
  Families ended_;
};

}  // namespace gyre::serve
