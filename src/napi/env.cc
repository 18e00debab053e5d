// An addon's env, and the functions that concern it as a whole.

#include "napi/env.h"

#include <v8-exception.h>

#include <cstdio>

#include "napi/host.h"
#include "napi/reference.h"
#include "runtime/realm.h"
#include "runtime/version.h"

namespace gyre::napi {
namespace {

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

void napi_env__::end(napi_env env) {
  env->cleaning_up = false;
  std::vector<Reference*> all;
  for (const auto* list : {&env->watched, &env->due, &env->inert}) all.append_range(*list);
  for (Reference* reference : all) reference->end_with_realm();
  env->main_context.Reset();
  env->wrap_key.Reset();
  env->tag_key.Reset();
  env->exception.Reset();
  if (env->inert.empty()) delete env;
}

bool napi_env__::rethrow() {
  if (exception.IsEmpty()) return false;
  const Value thrown = exception.Pass().Get(isolate);
  // A throw would take the place of the termination.
  if (host.can_run_script()) isolate->ThrowException(thrown);
  return true;
}

napi_status napi_set_instance_data(napi_env env, void* data, napi_finalize finalize, void* hint) {
  return plain(env, true, [&] {
    env->instance_data = {finalize, data, hint};
    return napi_ok;
  });
}

napi_status napi_get_instance_data(napi_env env, void** result) {
  return plain(env, result, [&] { return put(result, env->instance_data.data); });
}

napi_status napi_adjust_external_memory(napi_env env, int64_t change, int64_t* result) {
  return plain(env, result, [&] {
// The package ships no header for this call's successor.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    return put(result, env->isolate->AdjustAmountOfExternalAllocatedMemory(change));
#pragma GCC diagnostic pop
  });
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
