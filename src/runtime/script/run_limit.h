#pragma once

#include <v8-isolate.h>

#include <atomic>
#include <csignal>
#include <memory>
#include <optional>
#include <thread>

#include "base/fd.h"
#include "base/result.h"

namespace gyre::runtime {

// Terminates the JavaScript that runs on this thread once time is up, or on SIGINT. Limits nest.
class RunLimit {
 public:
  enum class Cause { kNone, kTimeout, kInterrupt };

  static Result<std::unique_ptr<RunLimit>> start(v8::Isolate* isolate,
                                                 std::optional<uint32_t> timeout_ms,
                                                 bool on_interrupt);
  ~RunLimit();

  // Stops watching, and says why the limit fired, if it did.
  Cause stop();
  // Whether one that encloses this has fired, so that the termination must go on.
  bool outer_fired() const;

 private:
  RunLimit() = default;
  void watch(v8::Isolate* isolate, std::optional<uint32_t> timeout_ms);

  static thread_local RunLimit* innermost_;
  RunLimit* outer_ = std::exchange(innermost_, this);
  Fd wake_;
  std::atomic<bool> stopped_ = false;
  std::atomic<Cause> cause_ = Cause::kNone;
  std::optional<struct sigaction> displaced_action_;
  int displaced_target_ = -1;
  std::thread thread_;
};

}  // namespace gyre::runtime
