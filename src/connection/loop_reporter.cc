#include "connection/loop_reporter.h"

#include <v8-debug.h>

#include "io/heartbeat.h"
#include "runtime/diagnostics/profile_json.h"
#include "runtime/diagnostics/profiler.h"
#include "serve/log.h"
#include "serve/topics.h"
#include "serve/words.h"

namespace gyre::connection {
namespace {

namespace topic = serve::topic;

constexpr int kMostFrames = 100;
// A script's name may be a data: URL with all of its source.
constexpr size_t kLongestName = 200;

// Only a function with no name gets a line, so that all of a function's samples come together.
std::string name_of(v8::Isolate* isolate, v8::Local<v8::StackFrame> frame) {
  const auto text = [&](v8::Local<v8::String> given) {
    if (given.IsEmpty()) return std::string();
    return engine::from_js<std::string>(isolate, given).value_or("").substr(0, kLongestName);
  };
  const std::string function = text(frame->GetFunctionName());
  const std::string script = text(frame->GetScriptNameOrSourceURL());
  if (!function.empty()) return serve::printable(function + " (" + script + ")");
  return serve::printable("anonymous (" + script + ":" + std::to_string(frame->GetLineNumber()) +
                          ")");
}

}  // namespace

LoopReporter::LoopReporter(runtime::Realm& realm, serve::Membership& membership,
                           std::function<std::string()> native_call)
    : realm_(realm),
      membership_(membership),
      mailbox_(realm.loop().mailbox()),
      heap_(realm, membership.process()),
      sampler_({
          .request_stack =
              [this] {
                realm_.isolate()->RequestInterrupt(
                    [](v8::Isolate*, void* self) {
                      static_cast<LoopReporter*>(self)->sample_stack();
                    },
                    this);
              },
          .native_call = std::move(native_call),
          .publish =
              [this](const std::string& lines) {
                membership_.tell(std::string(topic::kStacks) + '\n' + lines);
              },
      }) {
  membership_.on_question([this](const std::string& question, Reply reply) {
    on_question(question, std::move(reply));
  });
}

void LoopReporter::observe(uint64_t beat, serve::Millis duration) {
  if (are_profiles_due_ && are_profiles_due_.exchange(false))
    interrupt([this] { sample_profiles(); });
  if (!membership_.settings().metrics) return;
  // Neither loading the application nor a pause in the debugger is a stall.
  const serve::ProcessRecord& process = membership_.process();
  const bool counts = process.phase() != serve::Phase::kStarting && !process.paused;
  sampler_.observe(beat, counts ? duration : 0);
}

void LoopReporter::on_question(std::string_view question, Reply reply) {
  const std::string_view subject = serve::take_until(question, '\n');
  if (subject == topic::kStartProfile || subject == topic::kStopProfile) {
    return interrupt([this, starts = subject == topic::kStartProfile, name = std::string(question),
                      reply = std::move(reply)]() mutable {
      reply(starts ? start_profile(name) : stop_profile(name));
    });
  }
  if (subject == topic::kShrink) {
    mailbox_->post([this, reply = std::move(reply)]() mutable { heap_.shrink(std::move(reply)); });
    return;
  }
  reply({});
  if (subject == topic::kCollect) mailbox_->post([this] { heap_.collect(); });
  // All the scrapes that come while the loop is blocked make one task.
  if (subject != topic::kMetrics || are_metrics_wanted_.exchange(true)) return;
  mailbox_->post([this] {
    are_metrics_wanted_ = false;
    if (on_metrics_wanted_) realm_.enter(on_metrics_wanted_);
  });
}

void LoopReporter::publish_metrics(std::string_view text) {
  membership_.tell(std::string(topic::kMetrics) + '\n' + std::string(text));
}

// The thread is either running a script or waiting in its loop, so both are asked.
void LoopReporter::interrupt(io::Task task) {
  interruptions_.lock()->push_back(std::move(task));
  realm_.isolate()->RequestInterrupt(
      [](v8::Isolate*, void* self) { static_cast<LoopReporter*>(self)->run_interruptions(); },
      this);
  mailbox_->post([this] { run_interruptions(); });
}

void LoopReporter::run_interruptions() {
  for (io::Task& task : interruptions_.take()) task();
}

std::string LoopReporter::start_profile(const std::string& name) {
  constexpr runtime::CpuSampling kSampling{.interval_us = 1000,
                                           .max_samples = v8::CpuProfilingOptions::kNoSampleLimit};
  const Result<uint32_t> id =
      realm_.state<runtime::Profiler>().start_cpu(realm_.isolate(), kSampling);
  if (!id) return {};
  profiles_.emplace(name, Profile{*id, runtime::StackProfile(), io::heartbeat.beats()});
  sample_profiles();
  return "started";
}

std::string LoopReporter::stop_profile(const std::string& name) {
  const auto profile = profiles_.extract(name);
  if (!profile) return {};
  const Result<std::string> json =
      realm_.state<runtime::Profiler>().stop_cpu(realm_.isolate(), profile.mapped().id);
  const std::optional<runtime::StackProfile>& stacks = profile.mapped().stacks;
  return stacks ? to_json(*stacks) : json.value_or("");
}

void LoopReporter::sample_profiles() {
  constexpr serve::Millis kBlocked = 100;
  for (auto& [name, profile] : profiles_) {
    if (!profile.stacks) continue;
    const bool is_in_first_callback =
        profile.stacks->sample(realm_.isolate()) && io::heartbeat.beats() == profile.first_beat;
    if (is_in_first_callback || serve::now() - profile.began >= kBlocked) {
      are_profiles_due_ = true;
    } else {
      profile.stacks.reset();
    }
  }
}

void LoopReporter::sample_stack() {
  v8::Isolate* isolate = realm_.isolate();
  const v8::HandleScope scope(isolate);
  const auto stack =
      v8::StackTrace::CurrentStackTrace(isolate, kMostFrames, v8::StackTrace::kDetailed);
  std::string frames = stack->GetFrameCount() == kMostFrames ? "(more callers)" : "";
  for (int i = stack->GetFrameCount(); i-- > 0;)
    frames += (frames.empty() ? "" : "\t") + name_of(isolate, stack->GetFrame(isolate, i));
  sampler_.offer(io::heartbeat.beats(), std::move(frames));
}

}  // namespace gyre::connection
