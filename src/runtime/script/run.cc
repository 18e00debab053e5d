#include "runtime/script/run.h"

#include "engine/sealed_catch.h"
#include "runtime/script/context.h"
#include "runtime/script/run_limit.h"

namespace gyre::runtime {
namespace {

using engine::checked;

Result<void> add_source(v8::Isolate* isolate, v8::Local<v8::Object> error,
                        v8::Local<v8::Message> message) {
  const engine::SealedCatch ignored(isolate);  // `stack` may be an accessor that throws.
  const v8::Local<v8::Context> context = isolate->GetCurrentContext();
  const auto done = v8::Private::ForApi(isolate, engine::new_name(isolate, "gyre:showsSource"));
  const std::string excerpt = engine::source_excerpt(isolate, message);
  if (excerpt.empty() || GYRE_TRY(checked(error->HasPrivate(context, done)))) return {};
  const auto key = engine::new_name(isolate, "stack");
  const engine::Value stack = GYRE_TRY(checked(error->Get(context, key)));
  if (!stack->IsString()) return {};
  const auto head = GYRE_TRY(engine::new_string(isolate, excerpt + "\n"));
  const auto whole = v8::String::Concat(isolate, head, stack.As<v8::String>());
  if (whole.IsEmpty()) return {};
  GYRE_TRY(checked(error->Set(context, key, whole)));
  GYRE_TRY(checked(error->SetPrivate(context, done, v8::True(isolate))));
  return {};
}

Failure rethrow(v8::TryCatch& caught) {
  if (caught.CanContinue()) caught.ReThrow();
  return engine::thrown();
}

Failure describe(RunLimit::Cause cause, const RunOptions& options) {
  if (cause == RunLimit::Cause::kInterrupt) {
    return fail("ERR_SCRIPT_EXECUTION_INTERRUPTED", "Script execution was interrupted by `SIGINT`");
  }
  return fail(
      "ERR_SCRIPT_EXECUTION_TIMEOUT",
      "Script execution timed out after " + std::to_string(options.timeout_ms.value_or(0)) + "ms");
}

}  // namespace

Failure rethrow_with_source(v8::Isolate* isolate, v8::TryCatch& caught) {
  if (caught.CanContinue() && caught.Exception()->IsObject()) {
    std::ignore = add_source(isolate, caught.Exception().As<v8::Object>(), caught.Message());
  }
  return rethrow(caught);
}

Result<engine::Value> run_in(Realm& realm, v8::Local<v8::Context> context, RunOptions options,
                             const std::function<engine::MaybeValue()>& body) {
  v8::Isolate* isolate = realm.isolate();
  std::unique_ptr<RunLimit> limit;
  if (options.timeout_ms || options.break_on_sigint) {
    limit = GYRE_TRY(RunLimit::start(isolate, options.timeout_ms, options.break_on_sigint));
  }
  const v8::Context::Scope entered(context);
  v8::TryCatch caught(isolate);
  const engine::MaybeValue result = body();
  if (!result.IsEmpty()) run_own_microtasks(realm, context);

  if (const auto cause = limit ? limit->stop() : RunLimit::Cause::kNone;
      cause != RunLimit::Cause::kNone) {
    isolate->CancelTerminateExecution();
    // That also cancelled any other reason to terminate.
    if (realm.stopping() || limit->outer_fired()) isolate->TerminateExecution();
    return describe(cause, options);
  }
  if (!caught.HasCaught()) return checked(result);
  return options.show_source ? rethrow_with_source(isolate, caught) : rethrow(caught);
}

}  // namespace gyre::runtime
