// Work on the thread pool, and calls into JavaScript from an addon's own events.

#include "napi/host.h"
#include "runtime/realm.h"

using namespace gyre;
using namespace gyre::napi;

struct napi_async_context__ {
  runtime::Callback context;
};

struct napi_callback_scope__ {
  v8::Global<v8::Value> outer_context;
};

struct napi_async_work__ {
  napi_env env;
  napi_async_execute_callback execute;
  napi_async_complete_callback complete;
  void* data;
  runtime::Callback context;
  uv_work_t request{};
  bool queued = false;
  bool deleted = false;  // While queued: libuv still has the request.
};

namespace {

void execute_work(uv_work_t* request) {
  const auto* work = static_cast<napi_async_work>(request->data);
  work->execute(work->env, work->data);
}

void complete_work(uv_work_t* request, int status) {
  auto* work = static_cast<napi_async_work>(request->data);
  work->queued = false;
  work->env->host.unfinished--;
  if (work->deleted) {
    delete work;
  } else if (work->complete) {
    work->env->host.enter(work->env, work->context, [&] {
      work->complete(work->env, status == UV_ECANCELED ? napi_cancelled : napi_ok, work->data);
    });
  }
}

// Ticks may call the addon again, and must not find the exception that its caller has yet to see.
void settle_aside(napi_env env) {
  v8::Global<v8::Value> pending = env->exception.Pass();
  env->host.realm().settle();
  env->exception = std::move(pending);
}

}  // namespace

napi_status napi_create_async_work(napi_env env, napi_value, napi_value name,
                                   napi_async_execute_callback execute,
                                   napi_async_complete_callback complete, void* data,
                                   napi_async_work* result) {
  return plain(env, name && execute && result, [&] {
    return put(result, new napi_async_work__{env, execute, complete, data, env->host.capture()});
  });
}

napi_status napi_delete_async_work(napi_env env, napi_async_work work) {
  return plain(env, work, [&] {
    work->deleted = true;
    if (!work->queued) delete work;
    return napi_ok;
  });
}

napi_status napi_queue_async_work(napi_env env, napi_async_work work) {
  return plain(env, work, [&] {
    if (std::exchange(work->queued, true)) return napi_generic_failure;
    work->request.data = work;
    env->host.unfinished++;
    uv_queue_work(env->host.loop().uv(), &work->request, execute_work, complete_work);
    return napi_ok;
  });
}

napi_status napi_cancel_async_work(napi_env env, napi_async_work work) {
  return plain(env, work, [&] {
    const bool cancelled =
        work->queued && uv_cancel(reinterpret_cast<uv_req_t*>(&work->request)) == 0;
    return cancelled ? napi_ok : napi_generic_failure;
  });
}

napi_status napi_async_init(napi_env env, napi_value, napi_value name, napi_async_context* result) {
  return plain(env, name && result,
               [&] { return put(result, new napi_async_context__{env->host.capture()}); });
}

napi_status napi_async_destroy(napi_env env, napi_async_context context) {
  return plain(env, context, [&] {
    delete context;
    return napi_ok;
  });
}

napi_status napi_open_callback_scope(napi_env env, napi_value, napi_async_context context,
                                     napi_callback_scope* result) {
  return plain(env, result, [&] {
    v8::Isolate* isolate = env->isolate;
    const v8::HandleScope scope(isolate);
    const auto outer = isolate->GetContinuationPreservedEmbedderDataV2().As<v8::Value>();
    if (context)
      isolate->SetContinuationPreservedEmbedderDataV2(context->context.async_context(isolate));
    env->host.callback_scopes++;
    env->host.realm().begin_own_calls();
    return put(result, new napi_callback_scope__{{isolate, outer}});
  });
}

napi_status napi_close_callback_scope(napi_env env, napi_callback_scope closed) {
  return plain(env, closed, [&] {
    if (env->host.callback_scopes == 0) return napi_callback_scope_mismatch;
    const v8::HandleScope scope(env->isolate);
    env->isolate->SetContinuationPreservedEmbedderDataV2(closed->outer_context.Get(env->isolate));
    delete closed;
    env->host.callback_scopes--;
    if (env->host.realm().end_own_calls()) settle_aside(env);
    return napi_ok;
  });
}

napi_status napi_make_callback(napi_env env, napi_async_context context, napi_value receiver,
                               napi_value function, size_t count, const napi_value* arguments,
                               napi_value* result) {
  return plain(env, true, [&] {
    if (!env->exception.IsEmpty()) return napi_pending_exception;
    napi_status status = napi_ok;
    v8::Global<v8::Value> returned;
    v8::Global<v8::Value> thrown;
    const runtime::Callback current = context ? runtime::Callback() : env->host.capture();
    env->host.enter(env, context ? context->context : current, [&] {
      napi_value value = nullptr;
      status = napi_call_function(env, receiver, function, count, arguments, &value);
      returned.Reset(env->isolate, local(value));
      thrown = env->exception.Pass();
    });
    env->exception = std::move(thrown);
    return status == napi_ok ? put(result, returned.Get(env->isolate)) : status;
  });
}

napi_status napi_fatal_exception(napi_env env, napi_value error) {
  return catching(env, error, [&] {
    env->host.enter(env, env->host.capture(), [&] { napi_throw(env, error); });
    return napi_ok;
  });
}
