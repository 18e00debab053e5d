#pragma once

#include <csignal>
#include <cstdint>

#include "base/bytes.h"
#include "io/process/child.h"

namespace gyre::io {

struct RunLimits {
  uint64_t timeout_ms = 0;         // 0 for none.
  uint64_t most_output_bytes = 0;  // From all pipes together; 0 for no limit.
  int kill_signal = SIGTERM;       // Sent when either is passed.
};

struct RunOutcome {
  int error = 0;  // A negative errno: why it did not start, or ETIMEDOUT or ENOBUFS.
  pid_t pid = 0;  // 0 if it did not start.
  Ending ending;
  std::vector<std::optional<ByteBuffer>> output;  // By descriptor, for each pipe but the first.
};

// Runs a command with `input` on its first pipe, and blocks until it has ended and its pipes have.
RunOutcome run_to_end(const Command& command, Bytes input, const RunLimits& limits);

}  // namespace gyre::io
