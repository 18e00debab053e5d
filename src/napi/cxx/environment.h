#pragma once

// This folder is gyre's own implementation of the C++ interface that node.h and node_buffer.h
// declare. The rest of that interface is V8's, which addons take from V8's library.

#include <node.h>

#include <utility>
#include <vector>

#include "base/guarded.h"
#include "napi/host.h"

namespace node {

// What that interface keeps for one realm. To addons it is an opaque pointer.
class Environment {
 public:
  using Call = std::pair<void (*)(void*), void*>;

  Environment(gyre::napi::Host& host, const gyre::napi::Surface& surface);
  Environment(const Environment&) = delete;
  ~Environment();

  // Null for an isolate of an addon's own, and on any thread but the realm's. A signal handler may
  // call it.
  static Environment* of(v8::Isolate* isolate);

  void run_interrupts();
  void run_at_exit();

  gyre::napi::Host& host;
  v8::Isolate* const isolate;
  // Work that Node-API already does, such as lending memory to a Buffer, is done through this.
  const napi_env napi;

  // See Surface.
  const v8::Global<v8::Function> create_scope;
  const v8::Global<v8::Function> destroy_scope;
  const v8::Global<v8::Function> enter_scope;
  const v8::Global<v8::Function> leave_scope;
  const v8::Global<v8::Function> call_in_scope;

  // lib/ writes it through a Float64Array, because profilers read it in a signal handler.
  async_context running{};
  bool has_async_hooks = false;  // When the last scope was created.
  std::vector<async_id> destroyed;
  gyre::Guarded<std::vector<Call>> interrupts;
  std::vector<Call> at_exit;
};

}  // namespace node
