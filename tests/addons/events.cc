// The asynchronous half of Node-API. It registers itself the old way, and so is of version 8.

#include <unistd.h>
#include <uv.h>

#include <cstdio>
#include <cstdlib>
#include <thread>
#include <utility>

#include "support.h"

namespace {

using C = const Call&;

// A function to call once, later.
struct Pending {
  explicit Pending(C c) : env(c.env), function(c.get<napi_ref>(napi_create_reference, c[0], 1)) {}
  ~Pending() { napi_delete_reference(env, function); }

  napi_value get() const {
    napi_value value = nullptr;
    napi_get_reference_value(env, function, &value);
    return value;
  }

  napi_env env;
  napi_ref function;
};

void call_with(napi_env env, napi_value function, int number) {
  napi_value argument = nullptr;
  napi_create_int32(env, number, &argument);
  napi_call_function(env, function, function, 1, &argument, nullptr);
}

// Squares c[1] on the pool. If c[2] is 1 it is cancelled, and the callback gets minus the status.
napi_value square(C c) {
  struct Job : Pending {
    int number;
    napi_async_work work;
  };
  const auto execute = [](napi_env, void* data) {
    static_cast<Job*>(data)->number *= static_cast<Job*>(data)->number;
  };
  const auto complete = [](napi_env env, napi_status status, void* data) {
    const auto* job = static_cast<Job*>(data);
    napi_delete_async_work(env, job->work);
    call_with(env, job->get(), status == napi_ok ? job->number : -status);
    delete job;
  };
  auto* job = new Job{Pending(c), static_cast<int>(c.index(1))};
  job->work = c.get<napi_async_work>(napi_create_async_work, nullptr, c.text("job"), execute,
                                     complete, job);
  c.check(napi_queue_async_work(c.env, job->work));
  return c.index(2) ? c.check(napi_cancel_async_work(c.env, job->work)) : nullptr;
}

// Calls c[0] twice from a libuv timer, inside one callback scope if c[1] is 1.
napi_value from_timer(C c) {
  struct Timer : Pending {
    napi_async_context context;
    bool scoped;
    uv_timer_t handle;
  };
  const auto fire = [](uv_timer_t* handle) {
    const auto* timer = static_cast<Timer*>(handle->data);
    napi_env env = timer->env;
    napi_handle_scope handles = nullptr;
    napi_open_handle_scope(env, &handles);
    napi_value function = timer->get();
    napi_callback_scope scope = nullptr;
    if (timer->scoped) napi_open_callback_scope(env, function, timer->context, &scope);
    napi_value result = function;
    for (int i = 0; i < 2; i++)
      napi_make_callback(env, timer->context, function, function, i, &result, &result);
    if (scope) napi_close_callback_scope(env, scope);
    napi_close_handle_scope(env, handles);
    napi_async_destroy(env, timer->context);
    uv_close(reinterpret_cast<uv_handle_t*>(handle),
             [](uv_handle_t* closed) { delete static_cast<Timer*>(closed->data); });
  };
  auto* timer = new Timer{Pending(c), c.get<napi_async_context>(napi_async_init, c[0], c.text("t")),
                          c.index(1) == 1};
  uv_timer_init(c.get<uv_loop_t*>(napi_get_uv_event_loop), &timer->handle);
  timer->handle.data = timer;
  uv_timer_start(&timer->handle, fire, 0, 0);
  return nullptr;
}

// c[0] gets each item, and c[1] the number of those that were never delivered.
napi_threadsafe_function new_queue(C c, size_t capacity, size_t threads) {
  struct Queue : Pending {
    int dropped;
  };
  const auto deliver = [](napi_env env, napi_value function, void* queue, void* item) {
    if (env) return call_with(env, function, static_cast<int>(reinterpret_cast<intptr_t>(item)));
    static_cast<Queue*>(queue)->dropped++;
  };
  const auto finish = [](napi_env env, void*, void* context) {
    const auto* queue = static_cast<Queue*>(context);
    call_with(env, queue->get(), queue->dropped);
    delete queue;
  };
  Call second = c;
  second.arguments[0] = c[1];
  return c.get<napi_threadsafe_function>(napi_create_threadsafe_function, c[0], nullptr,
                                         c.text("queue"), capacity, threads, nullptr, finish,
                                         new Queue{Pending(second)}, deliver);
}

// Two threads each send the numbers below c[2] through a queue of two.
napi_value produce(C c) {
  napi_threadsafe_function queue = new_queue(c, 2, 2);
  if (c.index(3)) napi_unref_threadsafe_function(c.env, queue);
  for (int i = 0; i < 2; i++) {
    std::thread([queue, count = intptr_t{c.index(2)}] {
      for (intptr_t n = 0; n < count; n++) {
        if (napi_call_threadsafe_function(queue, reinterpret_cast<void*>(n), napi_tsfn_blocking))
          return;
      }
      napi_release_threadsafe_function(queue, napi_tsfn_release);
    }).detach();
  }
  return nullptr;
}

napi_value overfill_and_abort(C c) {
  napi_threadsafe_function queue = new_queue(c, 1, 2);
  const auto send = [&] {
    return c.number(napi_call_threadsafe_function(queue, nullptr, napi_tsfn_nonblocking));
  };
  return c.list({send(), send(), c.number(napi_release_threadsafe_function(queue, napi_tsfn_abort)),
                 c.number(napi_acquire_threadsafe_function(queue)), send()});
}

void say(void* line) { dprintf(STDOUT_FILENO, "%s\n", static_cast<char*>(line)); }
void* line(const char* text) { return const_cast<char*>(text); }

void finish_later(napi_async_cleanup_hook_handle hook, void* loop) {
  auto* timer = new uv_timer_t{.data = hook};
  uv_timer_init(static_cast<uv_loop_t*>(loop), timer);
  uv_close(reinterpret_cast<uv_handle_t*>(timer), [](uv_handle_t* closed) {
    say(line("asynchronous hook"));
    napi_remove_async_cleanup_hook(static_cast<napi_async_cleanup_hook_handle>(closed->data));
    delete reinterpret_cast<uv_timer_t*>(closed);
  });
}

napi_value narrate_ending(C c) {
  const auto finalize = [](napi_env, void* data, void*) { say(data); };
  napi_set_instance_data(c.env, line("instance data"), finalize, nullptr);
  napi_add_finalizer(c.env, c[0], line("finalizer"), finalize, nullptr, nullptr);
  napi_add_async_cleanup_hook(c.env, finish_later, c.get<uv_loop_t*>(napi_get_uv_event_loop),
                              nullptr);
  void* removed = line("removed hook");
  for (void* each : {line("first hook"), removed, line("second hook")})
    napi_add_env_cleanup_hook(c.env, say, each);
  return c.check(napi_remove_env_cleanup_hook(c.env, say, removed));
}

// As addons do that keep a constructor in a static: each load drops what the last one kept.
napi_value keep_statically(C c) {
  static Pending* kept = nullptr;
  delete std::exchange(kept, new Pending(c));
  return nullptr;
}

// Work that goes to libuv itself, which Node-API knows nothing of.
napi_value queue_on_loop(C c) {
  const auto work = [](uv_work_t*) { uv_sleep(30); };
  const auto done = [](uv_work_t* request, int) {
    delete static_cast<Pending*>(request->data);
    delete request;
    say(line("request"));
  };
  uv_queue_work(c.get<uv_loop_t*>(napi_get_uv_event_loop), new uv_work_t{.data = new Pending(c)},
                work, done);
  return nullptr;
}

napi_value narrate_exit(C) {
  std::atexit([] { say(line("exit handler")); });
  return nullptr;
}

constexpr Function kFunctions[] = {
    {"narrateExit", narrate_exit},
    {"square", square},
    {"fromTimer", from_timer},
    {"produce", produce},
    {"overfillAndAbort", overfill_and_abort},
    {"narrateEnding", narrate_ending},
    {"keepStatically", keep_statically},
    {"queueOnLoop", queue_on_loop},
    {"uncaught", [](C c) { return c.check(napi_fatal_exception(c.env, c[0])); }},
};

[[gnu::constructor]] void announce() {
  static napi_module module = {.nm_version = NAPI_MODULE_VERSION,
                               .nm_register_func = [](napi_env env, napi_value exports) {
                                 return export_all(env, exports, kFunctions);
                               }};
  napi_module_register(&module);
}

}  // namespace
