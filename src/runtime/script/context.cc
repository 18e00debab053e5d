#include "runtime/script/context.h"

#include <v8-microtask-queue.h>

#include "runtime/script/handle.h"
#include "runtime/script/sandbox.h"

namespace gyre::runtime {
namespace {

using engine::checked;
using ContextHandle = Handle<v8::Context>;

// A context's embedder data. V8 keeps the first for itself.
enum Slot { kName = 1, kMicrotaskQueue, kWasmAllowed, kSlotCount };

v8::Local<v8::Private> context_key(v8::Isolate* isolate) {
  return v8::Private::ForApi(isolate, engine::new_name(isolate, "gyre:context"));
}

engine::Value slot(v8::Isolate* isolate, v8::Local<v8::Context> context, Slot index) {
  if (context->GetNumberOfEmbedderDataFields() < kSlotCount) return v8::Undefined(isolate);
  return context->GetEmbedderDataV2(index).As<v8::Value>();
}

bool wasm_allowed(v8::Local<v8::Context> context, v8::Local<v8::String>) {
  return !slot(v8::Isolate::GetCurrent(), context, kWasmAllowed)->IsFalse();
}

struct ShadowRealmListener {
  v8::Global<v8::Function> function;
};

v8::MaybeLocal<v8::Context> make_shadow_realm(v8::Local<v8::Context> initiator) {
  Realm& realm = *Realm::from(v8::Isolate::GetCurrent());
  const auto made = make_context(realm, std::nullopt,
                                 {.allow_eval = initiator->IsCodeGenerationFromStringsAllowed(),
                                  .allow_wasm = wasm_allowed(initiator, {})});
  const auto listener = realm.state<ShadowRealmListener>().function.Get(realm.isolate());
  engine::Value global;
  if (!engine::to_js(realm.isolate(), made).ToLocal(&global) ||
      listener->Call(realm.context(), global, 1, &global).IsEmpty()) {
    return {};
  }
  return global.As<v8::Object>()->GetCreationContext(realm.isolate());
}

}  // namespace

Result<v8::Local<v8::Object>> make_context(Realm& realm,
                                           std::optional<v8::Local<v8::Object>> sandbox,
                                           ContextOptions options) {
  v8::Isolate* isolate = realm.isolate();
  std::shared_ptr<v8::MicrotaskQueue> queue;
  if (options.own_microtasks) {
    queue = v8::MicrotaskQueue::New(isolate, v8::MicrotasksPolicy::kExplicit);
  }
  const auto global =
      sandbox ? sandboxed_global(isolate, *sandbox) : v8::Local<v8::ObjectTemplate>();
  const auto context = v8::Context::New(isolate, nullptr, global, {}, {}, queue.get());
  if (context.IsEmpty()) return fail_range("", "Maximum call stack size exceeded");

  context->SetSecurityToken(realm.context()->GetSecurityToken());
  if (!options.allow_eval) context->AllowCodeGenerationFromStrings(false);
  if (!options.allow_wasm) isolate->SetAllowWasmCodeGenerationCallback(wasm_allowed);
  const v8::Local<v8::Object> name = sandbox.value_or(context->Global());
  context->SetEmbedderDataV2(kWasmAllowed, v8::Boolean::New(isolate, options.allow_wasm));
  context->SetEmbedderDataV2(kName, name);
  if (queue) {
    context->SetEmbedderDataV2(kMicrotaskQueue, GYRE_TRY(checked(engine::to_js(isolate, queue))));
  }
  const ContextHandle handle = GYRE_TRY(ContextHandle::make(realm, context));
  GYRE_TRY(checked(name->SetPrivate(context, context_key(isolate), handle.object())));
  return name;
}

void on_shadow_realm(Realm& realm, v8::Local<v8::Function> listener) {
  realm.state<ShadowRealmListener>().function.Reset(realm.isolate(), listener);
  realm.isolate()->SetHostCreateShadowRealmContextCallback(make_shadow_realm);
}

std::optional<Context> find_context(v8::Isolate* isolate, engine::Value name) {
  const v8::Local<v8::Context> own = Realm::from(isolate)->context();
  if (name->IsUndefined()) return Context{own};
  engine::Value handle;
  if (!name->IsObject() ||
      !name.As<v8::Object>()->GetPrivate(own, context_key(isolate)).ToLocal(&handle) ||
      !handle->IsObject()) {
    return std::nullopt;
  }
  return Context{ContextHandle(handle.As<v8::Object>()).get()};
}

engine::Value context_name(v8::Isolate* isolate, v8::Local<v8::Context> context) {
  return slot(isolate, context, kName);
}

void run_own_microtasks(Realm& realm, v8::Local<v8::Context> context) {
  v8::MicrotaskQueue* queue = context->GetMicrotaskQueue();
  if (queue != realm.context()->GetMicrotaskQueue()) queue->PerformCheckpoint(realm.isolate());
}

}  // namespace gyre::runtime
