#include "napi/host.h"

#include <dlfcn.h>

#include <ranges>

#include "engine/exception.h"
#include "napi/cxx/environment.h"
#include "napi/library.h"
#include "napi/reference.h"
#include "runtime/cleanup.h"
#include "runtime/realm.h"
#include "runtime/threads/worker.h"

namespace gyre::napi {
namespace {

constexpr auto kPointer = v8::kExternalPointerTypeTagDefault;

// The gate calls functions, so native code goes in as the argument of this one.
void run_argument(const v8::FunctionCallbackInfo<v8::Value>& call) {
  if (call[0]->IsExternal())
    (*static_cast<Borrowed<void>*>(call[0].As<v8::External>()->Value(kPointer)))();
}

std::vector<runtime::ResourceId> workers_of(runtime::Realm& realm) {
  std::vector<runtime::ResourceId> ids;
  realm.resources().for_each([&](const runtime::Resource& resource) {
    if (dynamic_cast<const runtime::Worker*>(&resource)) ids.push_back(resource.id());
  });
  return ids;
}

}  // namespace

void schedule_finalizers(napi_env env) {
  env->host.loop().mailbox()->post([env] { env->host.run_due_finalizers(env); });
}

Host::Host(runtime::Realm& realm, const Surface& surface)
    : buffer_prototype(realm.isolate(), surface.buffer_prototype),
      on_callback_error(realm.isolate(), surface.on_callback_error),
      realm_(realm),
      share_ids_(realm.isolate(), surface.share_ids),
      share_contexts_(realm.isolate(), surface.share_contexts),
      environment_(std::make_unique<node::Environment>(*this, surface)) {
  const auto doorway = v8::Function::New(realm.context(), run_argument);
  if (v8::Local<v8::Function> function; doorway.ToLocal(&function)) {
    doorway_.Reset(isolate(), function);
    no_context_ = runtime::Callback::detached(isolate(), function);
  }
  realm.state<runtime::Cleanup>().task = [this] { clean_up(); };
  realm.state<runtime::Cleanup>().at_process_exit = [this] {
    environment_->run_at_exit();
    // Destructors would free what a worker or the pool is still using.
    if (unfinished == 0 && workers_of(realm_).empty()) run_exit_handlers();
  };
}

Host::~Host() = default;

Host& Host::of(runtime::Realm& realm, const Surface& surface) {
  auto& host = realm.state<std::optional<Host>>();
  if (!host) host.emplace(realm, surface);
  return *host;
}

napi_env Host::add_env(int32_t version, std::string file_url) {
  return envs_.emplace_back(new napi_env__(*this, version, std::move(file_url))).get();
}

Result<void> Host::provide(Needs needs) {
  const auto call_once = [&](v8::Global<v8::Function>& function, Value argument) {
    return engine::checked(function.Pass().Get(isolate())->Call(
        realm_.context(), v8::Undefined(isolate()), 1, &argument));
  };
  if (needs.async_ids && !share_ids_.IsEmpty()) {
    auto memory =
        v8::ArrayBuffer::NewBackingStore(&environment_->running, sizeof(node::async_context),
                                         v8::BackingStore::EmptyDeleter, nullptr);
    GYRE_TRY(call_once(share_ids_, v8::ArrayBuffer::New(isolate(), std::move(memory))));
  }
  if (needs.async_context && !share_contexts_.IsEmpty())
    GYRE_TRY(call_once(share_contexts_, v8::Undefined(isolate())));
  return {};
}

v8::Isolate* Host::isolate() const { return realm_.isolate(); }

io::Loop& Host::loop() const { return realm_.loop(); }

bool Host::is_main() const { return loop().uv() == uv_default_loop(); }

bool Host::can_run_script() const {
  return !realm_.stopping() && !isolate()->IsExecutionTerminating();
}

runtime::Callback Host::capture() const { return {isolate(), doorway_.Get(isolate())}; }

void Host::enter(napi_env env, const runtime::Callback& context, Borrowed<void> code) {
  const v8::HandleScope scope(isolate());
  bool ran = false;
  const auto run = [&] {
    ran = true;
    env->status = napi_ok;
    code();
    env->rethrow();
  };
  Borrowed<void> borrowed = run;
  realm_.enter(context, v8::External::New(isolate(), &borrowed, kPointer));
  if (!ran) run();
}

void Host::run_due_finalizers(napi_env env) {
  while (!env->due.empty()) {
    enter(env, no_context_, [&] {
      while (!env->due.empty() && env->exception.IsEmpty()) {
        const v8::HandleScope scope(isolate());
        env->due.front()->finalize();
      }
    });
  }
}

Host::HookId Host::add_hook(io::Task hook) {
  hooks_.emplace(++last_hook_, std::move(hook));
  return last_hook_;
}

bool Host::add_named_hook(NamedHook hook, void (*run)(NamedHook)) {
  const auto [entry, is_new] = named_hooks_.try_emplace(hook.key());
  if (!is_new) return false;
  entry->second = add_hook([this, hook, run] {
    named_hooks_.erase(hook.key());
    run(hook);
  });
  return true;
}

void Host::remove_named_hook(NamedHook hook) {
  if (const auto added = named_hooks_.extract(hook.key())) remove_hook(added.mapped());
}

void Host::clean_up() {
  // Workers end first, since a hook may free what all of an addon's threads share.
  for (const runtime::ResourceId id : workers_of(realm_)) realm_.resources().remove(id);
  for (const auto& env : envs_) env->cleaning_up = true;
  isolate()->CancelTerminateExecution();
  const v8::HandleScope scope(isolate());
  environment_->run_interrupts();
  run_hooks();
  for (const auto& env : envs_ | std::views::reverse) finalize(env.get());
  run_hooks();
  // For the callbacks of the handles that addons have closed.
  loop().poll(0);
  environment_->run_at_exit();
  unload_libraries();
}

void Host::unload_libraries() {
  // The loop closes what addons left open, so a handle in a library's statics must stay mapped.
  bool has_static_handle = false;
  const auto check = [](uv_handle_t* handle, void* found) {
    if (Dl_info owner; dladdr(handle, &owner) != 0) *static_cast<bool*>(found) = true;
  };
  if (!libraries_to_unload.empty()) uv_walk(loop().uv(), check, &has_static_handle);
  if (has_static_handle) return;
  for (void* library : libraries_to_unload | std::views::reverse) unload(library);
}

void Host::run_hooks() {
  for (;;) {
    while (unfinished > 0) loop().poll(-1);
    // What addons asked of libuv itself would call back into a freed env. It is awaited last,
    // because a hook may be what ends it.
    while (hooks_.empty() && loop().uv()->active_reqs.count > 0) loop().poll(-1);
    if (hooks_.empty() && unfinished == 0) return;
    while (!hooks_.empty()) hooks_.extract(std::prev(hooks_.end())).mapped()();
  }
}

// The instance data goes last, because other finalizers use it.
void Host::finalize(napi_env env) {
  for (;;) {
    run_due_finalizers(env);
    if (!env->watched.empty()) {
      enter(env, no_context_, [&] { env->watched.back()->finalize(); });
    } else if (const auto last = std::exchange(env->instance_data.function, nullptr)) {
      enter(env, no_context_, [&] { last(env, env->instance_data.data, env->instance_data.hint); });
      env->instance_data = {};
    } else {
      return;
    }
  }
}

}  // namespace gyre::napi

using namespace gyre;
using namespace gyre::napi;

struct napi_async_cleanup_hook_handle__ {
  Host& host;
  Host::HookId id = 0;
  bool started = false;
};

napi_status napi_add_env_cleanup_hook(napi_env env, napi_cleanup_hook hook, void* data) {
  return plain(env, hook, [&] {
    const bool added = env->host.add_named_hook({hook, data}, [](Host::NamedHook it) { it.run(); });
    return added ? napi_ok : napi_invalid_arg;
  });
}

napi_status napi_remove_env_cleanup_hook(napi_env env, napi_cleanup_hook hook, void* data) {
  return plain(env, hook, [&] {
    env->host.remove_named_hook({hook, data});
    return napi_ok;
  });
}

napi_status napi_add_async_cleanup_hook(napi_env env, napi_async_cleanup_hook hook, void* data,
                                        napi_async_cleanup_hook_handle* result) {
  return plain(env, hook, [&] {
    auto* added = new napi_async_cleanup_hook_handle__{env->host};
    added->id = env->host.add_hook([added, hook, data] {
      added->started = true;
      added->host.unfinished++;
      hook(added, data);
    });
    return put(result, added);
  });
}

napi_status napi_remove_async_cleanup_hook(napi_async_cleanup_hook_handle added) {
  if (!added) return napi_invalid_arg;
  added->host.remove_hook(added->id);
  if (added->started) added->host.unfinished--;
  delete added;
  return napi_ok;
}
