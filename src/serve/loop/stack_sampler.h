#pragma once

#include <functional>
#include <map>
#include <string>

#include "base/guarded.h"
#include "serve/settings.h"

namespace gyre::serve {

// Samples the stack of every callback that runs for 50 ms or more, for the page's flame graph.
// Shorter callbacks cost it nothing.
class StackSampler {
 public:
  struct Hooks {
    // Asks the loop's thread to call offer(), which it cannot do inside a native call.
    std::function<void()> request_stack;
    // The name of the native call that the loop is in, if any.
    std::function<std::string()> native_call;
    // Gets lines for BlockedStacks::add().
    std::function<void(const std::string&)> publish;
  };

  explicit StackSampler(Hooks hooks) : hooks_(std::move(hooks)) {}

  // From the sentinel, at every tick: the callback with this heartbeat has run for `duration`.
  void observe(uint64_t beat, Millis duration);
  // From the loop's thread, inside the callback with this heartbeat. The frames are printable, the
  // outermost first, with tabs between them.
  void offer(uint64_t beat, std::string frames);

 private:
  struct Callback {
    uint64_t beat = 0;
    Millis duration = 0;
    Millis charged = 0;  // How much of that is in `samples_`.
    bool has_asked = false;
    std::string frames;       // Of the last sample.
    std::string native_call;  // Which has kept the loop from answering.
  };
  struct Offer {
    uint64_t beat = 0;
    std::string frames;
  };

  void follow(Callback& callback);
  void charge(Callback& callback);
  void publish();

  Hooks hooks_;
  std::optional<Callback> current_;
  std::map<std::string, Millis> samples_;
  Millis first_sample_ = 0;
  Guarded<std::optional<Offer>> offered_;
};

}  // namespace gyre::serve
