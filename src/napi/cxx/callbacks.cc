// Calls into JavaScript from an addon's own events, and what async_hooks sees of them.

#include <v8-exception.h>

#include "engine/sealed_catch.h"
#include "napi/cxx/environment.h"
#include "runtime/realm.h"

using namespace gyre;
using engine::MaybeValue, engine::Value;

namespace {

struct NewScope {
  double id = 0;
  double trigger_id = 0;
  bool observed = false;
};

}  // namespace

template <>
constexpr auto engine::kFields<NewScope> =
    std::tuple{field("id", &NewScope::id), field("triggerId", &NewScope::trigger_id),
               field("observed", &NewScope::observed)};

namespace node {
namespace {

// For a function of lib/ that only keeps accounts. The addon is not told if it fails.
template <class... Argument>
MaybeValue tell(Environment& env, const v8::Global<v8::Function>& function, Argument... arguments) {
  if (!env.host.can_run_script()) return {};
  const engine::SealedCatch ignored(env.isolate);
  auto values = engine::all_to_js(env.isolate, arguments...);
  if (!values) return {};
  return function.Get(env.isolate)
      ->Call(env.napi->context(), v8::Undefined(env.isolate), values->size(), values->data());
}

Value or_undefined(v8::Isolate* isolate, Value value) {
  return value.IsEmpty() ? Value(v8::Undefined(isolate)) : value;
}

}  // namespace

// Until it is closed, the async context is its own, and ticks and microtasks wait.
class InternalCallbackScope {
 public:
  InternalCallbackScope(Environment& env, Value context)
      : env(env),
        outer_context_(env.isolate,
                       env.isolate->GetContinuationPreservedEmbedderDataV2().As<v8::Value>()) {
    env.host.realm().begin_own_calls();
    env.isolate->SetContinuationPreservedEmbedderDataV2(or_undefined(env.isolate, context));
  }
  InternalCallbackScope(const InternalCallbackScope&) = delete;

  // Returns whether it was the outermost, with no JavaScript below it.
  bool close(bool threw) {
    runtime::Realm& realm = env.host.realm();
    const v8::HandleScope scope(env.isolate);
    env.isolate->SetContinuationPreservedEmbedderDataV2(outer_context_.Get(env.isolate));
    // V8 forgets a termination that has unwound every script, and the addon may start another.
    if (threw && realm.stopping()) env.isolate->TerminateExecution();
    if (!realm.end_own_calls()) return false;
    if (threw) {
      // The addon has yet to see the exception, which running a script would clear.
      realm.loop().mailbox()->post([&realm] {
        const v8::HandleScope later(realm.isolate());
        realm.settle();
      });
    } else {
      realm.settle();
    }
    return true;
  }

  Environment& env;

 private:
  v8::Global<v8::Value> outer_context_;
};

namespace {

// For a call that is skipped because the realm is ending.
MaybeValue not_called(v8::Isolate* isolate) {
  return isolate->IsExecutionTerminating() ? Value() : Value(v8::Undefined(isolate));
}

// What the function throws goes to the addon's TryCatch, or to the script that called the addon.
// With neither, V8 reports it as uncaught. From the loop the result is undefined even then, because
// addons unwrap it unchecked.
MaybeValue call(v8::Isolate* isolate, v8::Local<v8::Object> receiver,
                v8::Local<v8::Function> function, std::span<Value> arguments, async_context ids,
                Value context = {}) {
  Environment* env = Environment::of(isolate);
  if (!env) {
    return function->Call(isolate->GetCurrentContext(), receiver,
                          static_cast<int>(arguments.size()), arguments.data());
  }
  if (!env->host.can_run_script()) return not_called(isolate);
  v8::EscapableHandleScope handles(isolate);
  v8::LocalVector<v8::Value> all(isolate, {function, v8::Number::New(isolate, ids.async_id),
                                           v8::Number::New(isolate, ids.trigger_async_id)});
  all.insert(all.end(), arguments.begin(), arguments.end());
  InternalCallbackScope scope(*env, context);
  const MaybeValue result = env->call_in_scope.Get(isolate)->Call(
      env->napi->context(), receiver, static_cast<int>(all.size()), all.data());
  const bool was_outermost = scope.close(result.IsEmpty());
  if (result.IsEmpty() && was_outermost) return v8::Undefined(isolate);
  return handles.EscapeMaybe(result);
}

MaybeValue call_method(v8::Isolate* isolate, v8::Local<v8::Object> receiver,
                       v8::MaybeLocal<v8::String> name, std::span<Value> arguments,
                       async_context ids, Value context = {}) {
  if (const Environment* env = Environment::of(isolate); env && !env->host.can_run_script())
    return not_called(isolate);
  Value method;
  if (name.IsEmpty() ||
      !receiver->Get(isolate->GetCurrentContext(), name.ToLocalChecked()).ToLocal(&method))
    return {};
  if (!method->IsFunction()) return v8::Undefined(isolate);
  return call(isolate, receiver, method.As<v8::Function>(), arguments, ids, context);
}

std::span<Value> span_of(int count, Value* values) { return {values, static_cast<size_t>(count)}; }

InternalCallbackScope* open_scope(Environment* env, v8::Local<v8::Object> resource,
                                  async_context ids) {
  if (!env) return nullptr;
  const v8::HandleScope handles(env->isolate);
  auto* scope = new InternalCallbackScope(*env, {});
  tell(*env, env->enter_scope, or_undefined(env->isolate, resource), ids.async_id,
       ids.trigger_async_id);
  return scope;
}

}  // namespace

async_id AsyncHooksGetExecutionAsyncId(v8::Isolate* isolate) {
  const Environment* env = Environment::of(isolate);
  return env ? env->running.async_id : -1;
}

async_id AsyncHooksGetExecutionAsyncId(v8::Local<v8::Context>) {
  return AsyncHooksGetExecutionAsyncId(v8::Isolate::TryGetCurrent());
}

async_id AsyncHooksGetTriggerAsyncId(v8::Isolate* isolate) {
  const Environment* env = Environment::of(isolate);
  return env ? env->running.trigger_async_id : -1;
}

async_context EmitAsyncInit(v8::Isolate* isolate, v8::Local<v8::Object> resource,
                            v8::Local<v8::String> name, async_id trigger) {
  Environment* env = Environment::of(isolate);
  if (!env) return {};
  const v8::HandleScope scope(isolate);
  Value made;
  if (!tell(*env, env->create_scope, or_undefined(isolate, resource), name, trigger).ToLocal(&made))
    return {};
  const NewScope ids = engine::from_js<NewScope>(isolate, made).value_or({});
  env->has_async_hooks = ids.observed;
  return {ids.id, ids.trigger_id};
}

async_context EmitAsyncInit(v8::Isolate* isolate, v8::Local<v8::Object> resource,
                            std::string_view name, async_id trigger) {
  const v8::HandleScope scope(isolate);
  return EmitAsyncInit(isolate, resource, engine::new_name(isolate, name), trigger);
}

async_context EmitAsyncInit(v8::Isolate* isolate, v8::Local<v8::Object> resource, const char* name,
                            async_id trigger) {
  return EmitAsyncInit(isolate, resource, std::string_view(name), trigger);
}

// It may be called during a collection, when no script can run.
void EmitAsyncDestroy(Environment* env, async_context ids) {
  if (!env || !env->has_async_hooks || ids.async_id == 0) return;
  env->destroyed.push_back(ids.async_id);
  if (env->destroyed.size() > 1) return;
  env->host.loop().mailbox()->post([env] {
    for (const async_id id : std::exchange(env->destroyed, {})) {
      const v8::HandleScope scope(env->isolate);
      tell(*env, env->destroy_scope, id);
    }
  });
}

void EmitAsyncDestroy(v8::Isolate* isolate, async_context ids) {
  EmitAsyncDestroy(Environment::of(isolate), ids);
}

CallbackScope::CallbackScope(v8::Isolate* isolate, v8::Local<v8::Object> resource,
                             async_context ids)
    : reserved_(nullptr),
      resource_storage_{.local = resource},
      private_(open_scope(Environment::of(isolate), resource, ids)),
      try_catch_(isolate) {
  try_catch_.SetVerbose(true);
}

CallbackScope::CallbackScope(Environment* env, v8::Local<v8::Object> resource, async_context ids)
    : CallbackScope(env->isolate, resource, ids) {}

CallbackScope::CallbackScope(Environment* env, v8::Global<v8::Object>* resource, async_context ids)
    : CallbackScope(env->isolate, resource->Get(env->isolate), ids) {}

CallbackScope::~CallbackScope() {
  const std::unique_ptr<InternalCallbackScope> scope(private_);
  if (!scope) return;
  // Being verbose, the TryCatch has reported any other exception as uncaught.
  const bool terminated = try_catch_.HasTerminated();
  if (!terminated) {
    try_catch_.Reset();
    const v8::HandleScope handles(scope->env.isolate);
    tell(scope->env, scope->env.leave_scope);
  }
  scope->close(terminated);
}

MaybeValue MakeCallback(v8::Isolate* isolate, v8::Local<v8::Object> receiver,
                        v8::Local<v8::Function> function, int count, Value* arguments,
                        async_context ids) {
  return call(isolate, receiver, function, span_of(count, arguments), ids);
}

MaybeValue MakeCallback(v8::Isolate* isolate, v8::Local<v8::Object> receiver,
                        v8::Local<v8::String> name, int count, Value* arguments,
                        async_context ids) {
  return call_method(isolate, receiver, name, span_of(count, arguments), ids);
}

MaybeValue MakeCallback(v8::Isolate* isolate, v8::Local<v8::Object> receiver, const char* name,
                        int count, Value* arguments, async_context ids) {
  return call_method(isolate, receiver, v8::String::NewFromUtf8(isolate, name),
                     span_of(count, arguments), ids);
}

AsyncResource::AsyncResource(v8::Isolate* isolate, v8::Local<v8::Object> resource,
                             std::string_view name, async_id trigger)
    : env_(Environment::of(isolate)),
      resource_(isolate, resource),
      context_frame_(isolate, isolate->GetContinuationPreservedEmbedderDataV2().As<v8::Value>()),
      async_context_(EmitAsyncInit(isolate, resource, name, trigger)) {
  GYRE_CHECK(env_);
}

AsyncResource::AsyncResource(v8::Isolate* isolate, v8::Local<v8::Object> resource, const char* name,
                             async_id trigger)
    : AsyncResource(isolate, resource, std::string_view(name), trigger) {}

// The environment is looked up again, since a static resource outlives it.
AsyncResource::~AsyncResource() { EmitAsyncDestroy(v8::Isolate::TryGetCurrent(), async_context_); }

MaybeValue AsyncResource::MakeCallback(v8::Local<v8::Function> function, int count,
                                       Value* arguments) {
  return call(env_->isolate, get_resource(), function, span_of(count, arguments), async_context_,
              context_frame_.Get(env_->isolate));
}

MaybeValue AsyncResource::MakeCallback(v8::Local<v8::String> name, int count, Value* arguments) {
  return call_method(env_->isolate, get_resource(), name, span_of(count, arguments), async_context_,
                     context_frame_.Get(env_->isolate));
}

MaybeValue AsyncResource::MakeCallback(const char* name, int count, Value* arguments) {
  return MakeCallback(engine::new_name(env_->isolate, name), count, arguments);
}

v8::Local<v8::Object> AsyncResource::get_resource() { return resource_.Get(env_->isolate); }

async_id AsyncResource::get_async_id() const { return async_context_.async_id; }

async_id AsyncResource::get_trigger_async_id() const { return async_context_.trigger_async_id; }

AsyncResource::CallbackScope::CallbackScope(AsyncResource* resource)
    : node::CallbackScope(resource->env_, resource->get_resource(), resource->async_context_) {
  v8::Isolate* isolate = resource->env_->isolate;
  isolate->SetContinuationPreservedEmbedderDataV2(resource->context_frame_.Get(isolate));
}

}  // namespace node
