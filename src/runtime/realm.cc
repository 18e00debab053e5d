#include "runtime/realm.h"

#include <v8-debug.h>
#include <v8-exception.h>

#include <cstdio>

#include "engine/sealed_catch.h"
#include "io/heartbeat.h"
#include "runtime/cleanup.h"
#include "runtime/gate_catch.h"
#include "runtime/milestones.h"

namespace gyre::runtime {
namespace {

// The status when the code that handles uncaught errors throws one itself.
constexpr int kHandlerFailed = 7;

// V8 reports a promise hook that found the stack full as an uncaught error, from the depths of the
// recursion. The program is about to get the same error, and may catch it.
bool overflowed_in_hook(v8::Isolate* isolate, v8::Local<v8::Message> message) {
  constexpr int kDeep = 64;
  const auto text = engine::from_js<std::string>(isolate, message->Get());
  return text && text->ends_with("Maximum call stack size exceeded") &&
         v8::StackTrace::CurrentStackTrace(isolate, kDeep)->GetFrameCount() == kDeep;
}

}  // namespace

Realm::Realm(const engine::Image& image, std::unique_ptr<io::Loop> loop, Launch launch,
             const v8::ResourceConstraints& limits)
    : launch_(std::move(launch)),
      loop_(std::move(loop)),
      isolate_(image, limits, [mailbox = loop_->mailbox()] { mailbox->wake(); }) {
  state<Milestones>().isolate_ready = uv_hrtime();
  isolate()->SetData(engine::kRealmSlot, this);
  const v8::HandleScope scope(isolate());
  context_.Reset(isolate(), v8::Context::FromSnapshot(isolate(), 0).ToLocalChecked());
  context()->Enter();
  state<Milestones>().context_ready = uv_hrtime();

  isolate()->SetPromiseRejectCallback([](v8::PromiseRejectMessage message) {
    from(v8::Isolate::GetCurrent())->on_promise_rejection(message);
  });
  // What is thrown with no JavaScript below it: in a microtask or a finalisation callback.
  isolate()->AddMessageListener([](v8::Local<v8::Message> message, engine::Value exception) {
    v8::Isolate* current = v8::Isolate::GetCurrent();
    if (!overflowed_in_hook(current, message)) from(current)->report_uncaught(exception, message);
  });
}

Realm::~Realm() {
  stop(0);
  const v8::HandleScope scope(isolate());
  resources_.clear();
  loop_->finish_submitted();
  state<Cleanup>().run();
  states_.clear();
  context()->Exit();
}

size_t Realm::next_state_index() {
  static std::atomic<size_t> count = 0;
  return count++;
}

void Realm::stop(int status) {
  int64_t expected = kRunning;
  if (!exit_status_.compare_exchange_strong(expected, status)) return;
  isolate()->TerminateExecution();
  loop_->interrupt();
  loop_->mailbox()->wake();
}

void Realm::call(const Callback& callback, std::span<engine::Value> arguments) {
  loop_->check_thread();
  if (depth_ == 0) io::heartbeat.beat();
  const auto outer_context = isolate()->GetContinuationPreservedEmbedderDataV2();
  isolate()->SetContinuationPreservedEmbedderDataV2(callback.async_context(isolate()));
  // Most events leave ticks behind, and one call into JavaScript costs less than two.
  const bool drains = depth_ == 0 && hooks_.run_event;
  const bool returned = drains ? invoke(hooks_.run_event, callback.function(isolate()), arguments)
                               : invoke(callback, v8::Undefined(isolate()), arguments);
  isolate()->SetContinuationPreservedEmbedderDataV2(outer_context);
  if (!drains || !returned) settle();
}

bool Realm::invoke(const Callback& callback, engine::Value receiver,
                   std::span<engine::Value> arguments) {
  const GateCatch caught(isolate());
  depth_++;
  const bool returned =
      !callback.function(isolate())
           ->Call(isolate(), context(), receiver, arguments.size(), arguments.data())
           .IsEmpty();
  if (!returned && caught.CanContinue() && !caught.IsVerbose())
    report_uncaught(caught.Exception(), caught.Message());
  depth_--;
  return returned;
}

void Realm::begin_own_calls() {
  if (depth_++ == 0) io::heartbeat.beat();
}

void Realm::settle() {
  if (depth_ > 0 || stopping()) return;
  if (schedule_.ticks_pending == 0) {
    depth_++;
    isolate()->PerformMicrotaskCheckpoint();
    depth_--;
  }
  // After a tick that throws, the rest are still waiting.
  while (schedule_.ticks_pending != 0 && !stopping()) {
    const v8::HandleScope scope(isolate());
    invoke(hooks_.run_ticks, v8::Undefined(isolate()), {});
    isolate()->SetContinuationPreservedEmbedderDataV2(v8::Undefined(isolate()));
  }
}

void Realm::report_uncaught(engine::Value exception, v8::Local<v8::Message> message) {
  if (stopping()) return;
  const v8::HandleScope scope(isolate());
  const engine::SealedCatch caught(isolate());
  if (hooks_.on_uncaught) {
    auto arguments =
        engine::all_to_js(isolate(), exception, engine::source_excerpt(isolate(), message));
    const bool handled = arguments && !hooks_.on_uncaught.function(isolate())
                                           ->Call(context(), v8::Undefined(isolate()),
                                                  arguments->size(), arguments->data())
                                           .IsEmpty();
    if (handled || !caught.CanContinue()) return;
    exception = caught.Exception();
    message = caught.Message();
  }
  const std::string excerpt = engine::source_excerpt(isolate(), message);
  const v8::String::Utf8Value text(
      isolate(), v8::TryCatch::StackTrace(context(), exception).FromMaybe(exception));
  std::fprintf(stderr, "%s\n%s\n", excerpt.c_str(), *text ? *text : "Uncaught exception");
  stop(kHandlerFailed);
}

void Realm::on_promise_rejection(const v8::PromiseRejectMessage& message) {
  const v8::PromiseRejectEvent event = message.GetEvent();
  const bool handled = event == v8::kPromiseHandlerAddedAfterReject;
  if (stopping() || !hooks_.on_rejection || (!handled && event != v8::kPromiseRejectWithNoHandler))
    return;
  // V8 lets no exception out of here. The hook throws only when the stack is full.
  const engine::SealedCatch ignored(isolate());
  const engine::Value undefined = v8::Undefined(isolate());
  auto arguments = engine::all_to_js(isolate(), message.GetPromise(), handled,
                                     handled ? undefined : message.GetValue());
  std::ignore = hooks_.on_rejection.function(isolate())->Call(context(), undefined,
                                                              arguments->size(), arguments->data());
}

}  // namespace gyre::runtime
