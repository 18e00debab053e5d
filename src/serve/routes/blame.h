#pragma once

#include <atomic>
#include <functional>
#include <string>

#include "serve/settings.h"

namespace gyre::serve {

// Time for which one request has kept a loop from all others.
struct Block {
  std::string request;  // "GET /path".
  Millis duration = 0;
  bool is_new = true;  // Otherwise it is more of the last that this loop reported.
};

// Works out which request a long callback is working for. One callback may serve several, so it is
// sampled, and each sample stands for the time since the one before.
class Blame {
 public:
  // The request whose async context a sample found.
  struct Suspect {
    int identity = 0;
    std::string request;  // Empty if there is none.
    // It has been answered. The context may then be that of a pooled connection which it once
    // opened, and a response that ends in this callback is a better clue.
    bool is_doubtful = true;
  };

  explicit Blame(std::function<void(const Block&)> report) : report_(std::move(report)) {}

  // From the sentinel, at every tick: the callback with this heartbeat has run for so long.
  // Returns whether to ask the loop for a sample.
  bool observe(uint64_t beat, Millis running);

  // The rest is for the loop's thread. This one is 0 if the callback is not the one to be sampled.
  Millis running_time(uint64_t beat) const { return beat == beat_ ? running_.load() : 0; }
  void on_sample(uint64_t beat, Suspect suspect);
  bool wants_responses() const { return charge_.total > 0 && charge_.suspect.is_doubtful; }
  void on_response(uint64_t beat, std::string request);
  // After a callback that was sampled.
  void settle();

 private:
  struct Charge {
    Suspect suspect;
    Millis total = 0;
    Millis reported = 0;
  };

  void report();

  std::function<void(const Block&)> report_;
  std::atomic<uint64_t> beat_ = 0;
  std::atomic<Millis> running_ = 0;
  std::atomic<bool> is_sample_wanted_ = false;
  Millis next_sample_ = 0;  // The sentinel's.

  uint64_t sampled_beat_ = 0;
  Millis sampled_time_ = 0;
  Charge charge_;
};

}  // namespace gyre::serve
