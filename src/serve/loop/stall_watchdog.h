#pragma once

#include <functional>

#include "serve/loop/connection_registry.h"
#include "serve/protocol.h"

namespace gyre::serve {

// Reports a callback that does not return, while it is still running.
class StallWatchdog {
 public:
  // What it needs from the engine, and where reports go besides the log.
  struct Hooks {
    // Asks the loop's thread to call offer_stack(), which it cannot do inside a native call.
    std::function<void()> request_stack;
    // The name of the native call that the loop is in, if any.
    std::function<std::string()> native_call;
    std::function<void(const Stall&)> publish;
    // Comes before the process is killed.
    std::function<void()> leave_for_good;
  };

  StallWatchdog(ConnectionRegistry& registry, Hooks hooks)
      : registry_(registry), hooks_(std::move(hooks)) {}

  // From the sentinel, at every tick: the callback with this heartbeat has run for `duration`,
  // not counting time in which it could not.
  void observe(uint64_t beat, Millis duration);
  // From the loop's thread, inside the callback with this heartbeat. Frames are printable.
  void offer_stack(uint64_t beat, std::string frames);

 private:
  struct Current {
    uint64_t beat = 0;
    Stall stall;
    Millis asked = 0;      // Its duration when the stack was asked for.
    Millis published = 0;  // Its duration when it was last sent to the metrics.
    bool reported = false;
  };

  struct Stack {
    uint64_t beat = 0;
    std::string frames;
  };

  void begin(uint64_t beat, Millis duration);
  void follow();
  void end();
  void report(std::string_view place);
  std::string take_stack();
  std::string subject() const;

  ConnectionRegistry& registry_;
  Hooks hooks_;
  std::optional<Current> current_;
  bool has_served_ = false;
  ThreadAffinity sentinel_thread_;
  Guarded<Stack> offered_;
};

}  // namespace gyre::serve
