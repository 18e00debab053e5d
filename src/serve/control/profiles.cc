#include "serve/control/profiles.h"

#include <vector>

#include "serve/topics.h"

namespace gyre::serve {
namespace {

// How long a loop has to begin a profile, and to hand it over.
constexpr Millis kPatience = 10'000;
constexpr const char* kLoopEnded = "the loop ended before its profile did";

}  // namespace

void LiveProfiles::take(int pid, Millis duration, const CommandDone& done) {
  const uint64_t id = ++last_id_;
  auto timer = std::make_unique<io::Timer>(loop_, [this, id] { on_time(id); });
  timer->start(kPatience);
  profiles_.emplace(id, Profile{pid, duration, done, std::move(timer)});
  ask(id, pid, topic::kStartProfile);
}

void LiveProfiles::on_end(int pid) {
  std::vector<uint64_t> ids;  // finish() changes the map.
  for (const auto& [id, profile] : profiles_) {
    if (profile.pid == pid) ids.push_back(id);
  }
  for (const uint64_t id : ids) finish(id, fail("", kLoopEnded));
}

void LiveProfiles::ask(uint64_t id, int pid, std::string_view topic) {
  controls_.ask(pid, std::string(topic) + '\n' + std::to_string(id),
                [this, id](const Result<std::string>& answer) { on_answer(id, answer); });
}

void LiveProfiles::on_answer(uint64_t id, const Result<std::string>& answer) {
  const auto found = profiles_.find(id);
  if (found == profiles_.end()) return;
  Profile& profile = found->second;
  if (!answer) return finish(id, fail("", kLoopEnded));
  if (answer->empty()) return finish(id, fail("", "the loop cannot take a profile now"));
  if (profile.step == Step::kStopping) return finish(id, answer);
  profile.step = Step::kRecording;
  profile.timer->start(profile.duration);
}

void LiveProfiles::on_time(uint64_t id) {
  Profile& profile = profiles_.at(id);
  const int pid = profile.pid;
  const Step step = std::exchange(profile.step, Step::kStopping);
  if (step == Step::kRecording) {
    profile.timer->start(kPatience);
  } else {
    finish(id, fail("",
                    "the loop has run no JavaScript for 10 s, so it cannot be profiled: status "
                    "names the native call that it is in"));
  }
  // Even after a failure, or a profile that began late would never end.
  if (step != Step::kStopping) ask(id, pid, topic::kStopProfile);
}

void LiveProfiles::finish(uint64_t id, const Result<std::string>& result) {
  profiles_.extract(id).mapped().done(result);
}

}  // namespace gyre::serve
