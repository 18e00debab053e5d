#pragma once

#include <map>
#include <memory>
#include <vector>

#include "base/c_pointer.h"
#include "io/mailbox.h"
#include "napi/env.h"
#include "napi/needs.h"
#include "runtime/callback.h"

namespace gyre::io {
class Loop;
}
namespace gyre::runtime {
class Realm;
}
namespace node {
class Environment;
}

namespace gyre::napi {

// What lib/ gives the addons of a realm; binding.cc describes it.
struct Surface {
  v8::Local<v8::Object> buffer_prototype;
  v8::Local<v8::Function> on_callback_error;
  v8::Local<v8::Function> share_ids;
  v8::Local<v8::Function> share_contexts;
  v8::Local<v8::Function> create_scope;
  v8::Local<v8::Function> destroy_scope;
  v8::Local<v8::Function> enter_scope;
  v8::Local<v8::Function> leave_scope;
  v8::Local<v8::Function> call_in_scope;
};

// What the addons of one realm share: the way in from the loop, and the order in which they end.
class Host {
 public:
  using HookId = uint64_t;
  // A hook that addons know by its function and its data.
  struct NamedHook {
    void (*function)(void*);
    void* data;

    std::pair<uintptr_t, void*> key() const {
      return {reinterpret_cast<uintptr_t>(function), data};
    }
    void run() const { function(data); }
  };

  Host(runtime::Realm& realm, const Surface& surface);
  Host(const Host&) = delete;
  ~Host();
  static Host& of(runtime::Realm& realm, const Surface& surface);
  napi_env add_env(int32_t version, std::string file_url);
  Result<void> provide(Needs needs);

  runtime::Realm& realm() const { return realm_; }
  v8::Isolate* isolate() const;
  io::Loop& loop() const;
  bool is_main() const;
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
  // `run` is what runs it. Returns false, and does nothing, for one that is there already.
  bool add_named_hook(NamedHook hook, void (*run)(NamedHook));
  void remove_named_hook(NamedHook hook);

  const v8::Global<v8::Object> buffer_prototype;
  const v8::Global<v8::Function> on_callback_error;
  std::vector<void*> libraries_to_unload;
  size_t unfinished = 0;  // Work on the pool and asynchronous hooks, which clean-up waits for.
  size_t callback_scopes = 0;

 private:
  void clean_up();
  void run_hooks();
  void finalize(napi_env env);
  void unload_libraries();

  runtime::Realm& realm_;
  v8::Global<v8::Function> doorway_;
  runtime::Callback no_context_;
  std::vector<CPointer<napi_env__, napi_env__::end>> envs_;
  std::map<HookId, io::Task> hooks_;
  std::map<std::pair<uintptr_t, void*>, HookId> named_hooks_;
  HookId last_hook_ = 0;
  // Each is called once, and is then empty.
  v8::Global<v8::Function> share_ids_;
  v8::Global<v8::Function> share_contexts_;
  std::unique_ptr<node::Environment> environment_;
};

}  // namespace gyre::napi
