#include "napi/host.h"

#include <v8-exception.h>

#include <cstdio>
#include <ranges>

#include "napi/reference.h"
#include "runtime/cleanup.h"
#include "runtime/realm.h"
#include "runtime/version.h"

namespace gyre::napi {
namespace {

constexpr auto kPointer = v8::kExternalPointerTypeTagDefault;

// The gate calls functions, so native code goes in as the argument of this one.
void run_argument(const v8::FunctionCallbackInfo<v8::Value>& call) {
  if (call[0]->IsExternal())
    (*static_cast<Borrowed<void>*>(call[0].As<v8::External>()->Value(kPointer)))();
}

napi_status refusal(napi_env env) {
  constexpr int kFirstWithOwnStatus = 10;
  return env->version >= kFirstWithOwnStatus ? napi_cannot_run_js : napi_pending_exception;
}

}  // namespace

napi_status catching(napi_env env, bool valid, Borrowed<napi_status> body) {
  return plain(env, true, [&] {
    if (!env->exception.IsEmpty()) return napi_pending_exception;
    if (!env->host.can_run_script()) return refusal(env);
    if (!valid) return napi_invalid_arg;
    const v8::TryCatch caught(env->isolate);
    const napi_status status = body();
    if (!caught.HasCaught()) return status;
    if (!caught.CanContinue()) return refusal(env);
    env->exception.Reset(env->isolate, caught.Exception());
    return status == napi_ok || status == napi_generic_failure ? napi_pending_exception : status;
  });
}

void schedule_finalizers(napi_env env) {
  env->host.loop().mailbox()->post([env] { env->host.run_due_finalizers(env); });
}

bool is_cleaning_up(napi_env env) { return env->host.cleaning_up(); }

Host::Host(runtime::Realm& realm, const Surface& surface)
    : buffer_prototype(realm.isolate(), surface.buffer_prototype),
      on_callback_error(realm.isolate(), surface.on_callback_error),
      realm_(realm) {
  const auto doorway = v8::Function::New(realm.context(), run_argument);
  if (v8::Local<v8::Function> function; doorway.ToLocal(&function)) {
    doorway_.Reset(isolate(), function);
    no_context_ = runtime::Callback::detached(isolate(), function);
  }
  realm.state<runtime::Cleanup>().task = [this] { clean_up(); };
}

Host& Host::of(runtime::Realm& realm, const Surface& surface) {
  auto& host = realm.state<std::optional<Host>>();
  if (!host) host.emplace(realm, surface);
  return *host;
}

napi_env Host::add_env(int32_t version, std::string file_url) {
  return envs_.emplace_back(std::make_unique<napi_env__>(*this, version, std::move(file_url)))
      .get();
}

v8::Isolate* Host::isolate() const { return realm_.isolate(); }

io::Loop& Host::loop() const { return realm_.loop(); }

bool Host::can_run_script() const { return !realm_.stopping(); }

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

void Host::clean_up() {
  cleaning_up_ = true;
  isolate()->CancelTerminateExecution();
  const v8::HandleScope scope(isolate());
  run_hooks();
  for (const auto& env : envs_ | std::views::reverse) finalize(env.get());
  run_hooks();
  // For the callbacks of the handles that addons have closed.
  loop().poll(0);
}

void Host::run_hooks() {
  for (;;) {
    while (unfinished > 0) loop().poll(-1);
    if (hooks_.empty()) return;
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

napi_env__::napi_env__(Host& host, int32_t version, std::string file_url)
    : host(host),
      isolate(host.isolate()),
      version(version),
      file_url(std::move(file_url)),
      main_context(isolate, host.realm().context()),
      wrap_key(isolate, v8::Private::ForApi(isolate, engine::new_name(isolate, "gyre#wrap"))),
      tag_key(isolate, v8::Private::ForApi(isolate, engine::new_name(isolate, "gyre#tag"))) {}

napi_env__::~napi_env__() {
  for (const auto* list : {&watched, &due, &inert}) {
    while (!list->empty()) delete list->back();
  }
}

bool napi_env__::rethrow() {
  if (exception.IsEmpty()) return false;
  const Value thrown = exception.Pass().Get(isolate);
  // A throw would take the place of the termination.
  if (host.can_run_script()) isolate->ThrowException(thrown);
  return true;
}

struct napi_async_cleanup_hook_handle__ {
  Host& host;
  Host::HookId id = 0;
  bool started = false;
};

napi_status napi_add_env_cleanup_hook(napi_env env, napi_cleanup_hook hook, void* data) {
  return plain(env, hook, [&] {
    Host& host = env->host;
    const std::pair key(reinterpret_cast<uintptr_t>(hook), data);
    if (host.hooks_by_function.contains(key)) return napi_invalid_arg;
    host.hooks_by_function[key] = host.add_hook([&host, key, hook] {
      host.hooks_by_function.erase(key);
      hook(key.second);
    });
    return napi_ok;
  });
}

napi_status napi_remove_env_cleanup_hook(napi_env env, napi_cleanup_hook hook, void* data) {
  return plain(env, hook, [&] {
    const auto added =
        env->host.hooks_by_function.extract({reinterpret_cast<uintptr_t>(hook), data});
    if (added) env->host.remove_hook(added.mapped());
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

napi_status napi_get_uv_event_loop(napi_env env, uv_loop_t** result) {
  return plain(env, result, [&] { return put(result, env->host.loop().uv()); });
}

napi_status napi_get_version(napi_env env, uint32_t* result) {
  return plain(env, result, [&] { return put(result, runtime::kAddonApiVersion); });
}

napi_status napi_get_node_version(napi_env env, const napi_node_version** result) {
  static const napi_node_version version = [] {
    napi_node_version parsed{.release = "node"};
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): it is a constant.
    std::sscanf(runtime::kNodeApiVersion.data(), "%u.%u.%u", &parsed.major, &parsed.minor,
                &parsed.patch);
    return parsed;
  }();
  return plain(env, result, [&] { return put(result, &version); });
}

napi_status node_api_get_module_file_name(napi_env env, const char** result) {
  return plain(env, result, [&] { return put(result, env->file_url.c_str()); });
}
