#pragma once

#include <memory>
#include <thread>

#include "serve/output/backlog.h"
#include "serve/settings.h"

namespace gyre::serve {

// Where output goes in the end: a file, pipe, socket or terminal, whose reader may be slow or may
// stall. A thread of its own does the writing, so that only that thread waits.
class Destination {
 public:
  Destination(Fd fd, Millis patience_at_end, Backlog::Limits limits = {});
  // Waits until all is written, or the reader has taken nothing for `patience_at_end`.
  ~Destination();

  // When the backlog is full, this waits for as long as the reader goes on reading. If the reader
  // has stalled, the lines are dropped, and a report says how many once it reads again.
  void write(std::string_view lines);

 private:
  class Shared;

  // The thread has a share, because it is left behind if its write never returns.
  std::shared_ptr<Shared> shared_;
  Millis patience_at_end_;
  std::jthread thread_;
};

}  // namespace gyre::serve
