#pragma once

#include <map>
#include <memory>
#include <vector>

#include "base/c_pointer.h"
#include "io/mailbox.h"
#include "napi/env.h"
#include "runtime/callback.h"

namespace gyre::io {
class Loop;
}
namespace gyre::runtime {
class Realm;
}

namespace gyre::napi {

// What lib/ gives the addons of a realm; binding.cc describes it.
struct Surface {
  v8::Local<v8::Object> buffer_prototype;
  v8::Local<v8::Function> on_callback_error;
};

// What the addons of one realm share: the way in from the loop, and the order in which they end.
class Host {
 public:
  using HookId = uint64_t;

  Host(runtime::Realm& realm, const Surface& surface);
  static Host& of(runtime::Realm& realm, const Surface& surface);
  napi_env add_env(int32_t version, std::string file_url);

  runtime::Realm& realm() const { return realm_; }
  v8::Isolate* isolate() const;
  io::Loop& loop() const;
  bool can_run_script() const;

  // The current async context, in the form that enter() takes.
  runtime::Callback capture() const;
  // Runs an addon's code through the realm's gate, where an exception that it leaves pending is
  // uncaught. The code runs even if scripts no longer can, since it has memory to free.
  void enter(napi_env env, const runtime::Callback& context, Borrowed<void> code);
  void run_due_finalizers(napi_env env);

  // Hooks run when the realm ends, the newest first.
  HookId add_hook(io::Task hook);
  void remove_hook(HookId id) { hooks_.erase(id); }

  const v8::Global<v8::Object> buffer_prototype;
  const v8::Global<v8::Function> on_callback_error;
  std::map<std::pair<uintptr_t, void*>, HookId> hooks_by_function;
  size_t unfinished = 0;  // Work on the pool and asynchronous hooks, which clean-up waits for.
  size_t callback_scopes = 0;

 private:
  void clean_up();
  void run_hooks();
  void finalize(napi_env env);

  runtime::Realm& realm_;
  v8::Global<v8::Function> doorway_;
  runtime::Callback no_context_;
  std::vector<CPointer<napi_env__, napi_env__::end>> envs_;
  std::map<HookId, io::Task> hooks_;
  HookId last_hook_ = 0;
};

}  // namespace gyre::napi
