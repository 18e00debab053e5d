// Finding a realm, hearing of its end, and getting its attention.

#include "napi/cxx/environment.h"

#include <v8-cppgc.h>

#include "runtime/realm.h"

using namespace gyre;

namespace node {
namespace {

thread_local Environment* current = nullptr;

void run_current_interrupts() {
  if (current) current->run_interrupts();
}

// An addon cleans up after scripts have ended, and cannot start one again.
template <class Code>
void run_without_scripts(v8::Isolate* isolate, const Code& code) {
  using Scope = v8::Isolate::DisallowJavascriptExecutionScope;
  const v8::HandleScope handles(isolate);
  const v8::TryCatch ignored(isolate);
  const Scope no_scripts(isolate, Scope::THROW_ON_FAILURE);
  code();
}

}  // namespace

Environment::Environment(napi::Host& host, const napi::Surface& surface)
    : host(host),
      isolate(host.isolate()),
      napi(host.add_env(NAPI_VERSION_EXPERIMENTAL, "")),
      create_scope(isolate, surface.create_scope),
      destroy_scope(isolate, surface.destroy_scope),
      enter_scope(isolate, surface.enter_scope),
      leave_scope(isolate, surface.leave_scope),
      call_in_scope(isolate, surface.call_in_scope) {
  current = this;
}

Environment::~Environment() { current = nullptr; }

Environment* Environment::of(v8::Isolate* isolate) {
  return current && current->isolate == isolate ? current : nullptr;
}

void Environment::run_interrupts() {
  const v8::HandleScope scope(isolate);
  for (const auto& [function, argument] : interrupts.take()) function(argument);
}

void Environment::run_at_exit() {
  while (!at_exit.empty()) {
    const Call call = at_exit.back();
    at_exit.pop_back();
    run_without_scripts(isolate, [&] { call.first(call.second); });
  }
}

Environment* GetCurrentEnvironment(v8::Local<v8::Context> context) {
  return context.IsEmpty() ? nullptr : Environment::of(v8::Isolate::TryGetCurrent());
}

v8::Local<v8::Context> GetMainContext(Environment* env) { return env->napi->context(); }

uv_loop_s* GetCurrentEventLoop(v8::Isolate* isolate) {
  const Environment* env = Environment::of(isolate);
  return env ? env->host.loop().uv() : nullptr;
}

void RequestInterrupt(Environment* env, void (*function)(void*), void* argument) {
  env->interrupts.lock()->emplace_back(function, argument);
  // One reaches a script that is running, and the other a loop that is waiting.
  env->isolate->RequestInterrupt([](v8::Isolate*, void*) { run_current_interrupts(); }, nullptr);
  env->host.loop().mailbox()->post(run_current_interrupts);
}

void AtExit(Environment* env, void (*function)(void*), void* argument) {
  env->at_exit.emplace_back(function, argument);
}

void AddEnvironmentCleanupHook(v8::Isolate* isolate, void (*function)(void*), void* argument) {
  Environment* env = Environment::of(isolate);
  if (!env) return;
  env->host.add_named_hook({function, argument}, [](napi::Host::NamedHook hook) {
    run_without_scripts(current->isolate, [&] { hook.run(); });
  });
}

void RemoveEnvironmentCleanupHook(v8::Isolate* isolate, void (*function)(void*), void* argument) {
  if (Environment* env = Environment::of(isolate))
    env->host.remove_named_hook({function, argument});
}

// To drop the handle leaves the hook in place.
struct ACHHandle {
  napi::Host::HookId id;
};

void DeleteACHHandle::operator()(ACHHandle* handle) const { delete handle; }

ACHHandle* AddEnvironmentCleanupHookInternal(v8::Isolate* isolate,
                                             void (*function)(void*, void (*)(void*), void*),
                                             void* argument) {
  Environment* env = Environment::of(isolate);
  if (!env) return nullptr;
  return new ACHHandle{env->host.add_hook([env, function, argument] {
    env->host.unfinished++;
    const auto done = [](void* host) { static_cast<napi::Host*>(host)->unfinished--; };
    run_without_scripts(env->isolate, [&] { function(argument, done, &env->host); });
  })};
}

void RemoveEnvironmentCleanupHookInternal(ACHHandle* handle) {
  if (handle && current) current->host.remove_hook(handle->id);
}

void RegisterSignalHandler(int signal, void (*handler)(int, siginfo_t*, void*), bool only_once) {
  struct sigaction action{};
  action.sa_sigaction = handler;
  action.sa_flags = static_cast<int>(SA_SIGINFO | (only_once ? SA_RESETHAND : 0));
  sigfillset(&action.sa_mask);
  GYRE_CHECK(sigaction(signal, &action, nullptr) == 0);
}

void SetCppgcReference(v8::Isolate* isolate, v8::Local<v8::Object> object,
                       v8::Object::Wrappable* wrappable) {
  v8::Object::Wrap<v8::CppHeapPointerTag::kDefaultTag>(isolate, object, wrappable);
}

}  // namespace node
