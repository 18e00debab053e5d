#pragma once

// Addons' shared objects: opening them, finding their entry points, and closing them.

#include "base/result.h"
#include "napi/env.h"

namespace gyre::napi {

struct LoadRequest {
  std::string path;  // Absolute.
  int flags = 0;     // For dlopen().
  bool must_be_context_aware = false;
  v8::Local<v8::Object> module;
  v8::Local<v8::Object> exports;
};

// Starts an addon in a realm, and returns its exports. It refuses, before any of the file's code
// has run, one that needs what gyre does not have.
Result<Value> load(Host& host, const LoadRequest& request);

// Gives up a worker's load of an addon on the C++ interface. The last unloads it, so that the next
// worker finds its statics fresh, and not full of handles into an isolate that has gone. Node-API
// addons stay, since their threads and the finalizers of their shared memory can outlast a realm.
void unload(void* library);

// Runs the addons' atexit() handlers and static destructors, which gyre's own exit skips.
void run_exit_handlers();

}  // namespace gyre::napi
