#include "runtime/realm.h"

namespace gyre::bindings {
namespace {

using Hook = std::optional<v8::Local<v8::Function>>;

void set_promise_hooks(runtime::Realm& realm, Hook init, Hook before, Hook after, Hook settled) {
  const v8::Local<v8::Function> none;
  realm.context()->SetPromiseHooks(init.value_or(none), before.value_or(none), after.value_or(none),
                                   settled.value_or(none));
}

constexpr engine::Export kExports[] = {
    engine::type<Hook>(
        "Hook: ((promise: Promise<unknown>, parent?: Promise<unknown>) => void) | undefined"),
    // Replaces the hooks of the main context. Promises are slower while any is set.
    engine::function<set_promise_hooks>("setPromiseHooks(init, before, after, settled)"),
};
const engine::Binding kBinding("promise-hooks", kExports);

}  // namespace
}  // namespace gyre::bindings
