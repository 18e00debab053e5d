#pragma once

#include <map>

#include "io/timer.h"
#include "serve/control/server.h"
#include "serve/supervisor/controls.h"

namespace gyre::serve {

// Takes CPU profiles of running loops. The clock is here, since a blocked loop runs no timers.
class LiveProfiles {
 public:
  LiveProfiles(io::Loop& loop, Controls& controls) : loop_(loop), controls_(controls) {}

  // `done` gets the profile as JSON.
  void take(int pid, Millis duration, const CommandDone& done);
  void on_end(int pid);

 private:
  enum class Step { kStarting, kRecording, kStopping };
  struct Profile {
    int pid;
    Millis duration;
    CommandDone done;
    std::unique_ptr<io::Timer> timer;
    Step step = Step::kStarting;
  };

  void ask(uint64_t id, int pid, std::string_view topic);
  void on_answer(uint64_t id, const Result<std::string>& answer);
  void on_time(uint64_t id);
  void finish(uint64_t id, const Result<std::string>& result);

  io::Loop& loop_;
  Controls& controls_;
  std::map<uint64_t, Profile> profiles_;
  uint64_t last_id_ = 0;
};

}  // namespace gyre::serve
