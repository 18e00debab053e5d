#pragma once

#include "base/result.h"
#include "napi/env.h"

namespace gyre::napi {

// An addon's shared object. It stays loaded for the life of the process, since its threads and
// the finalizers of its shared memory can outlast any realm.
struct Library {
  // `path` is absolute, and `flags` are dlopen()'s. It refuses, before any of the file's code has
  // run, an addon that needs Node's or V8's C++ interface.
  static Result<Library> open(const std::string& path, int flags);
  // Runs the addons' atexit() handlers and static destructors, which gyre's own exit skips.
  static void run_exit_handlers();

  // Starts the addon in a realm. Returns its exports.
  Result<Value> start(Host& host, v8::Local<v8::Object> exports) const;

  std::string path;
  napi_addon_register_func initialize;
  int32_t version;
};

}  // namespace gyre::napi
