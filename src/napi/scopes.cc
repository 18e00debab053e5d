// Handle scopes.

#include <utility>

#include "napi/env.h"

using namespace gyre::napi;

struct napi_handle_scope__ {
  v8::HandleScope scope;
};

struct napi_escapable_handle_scope__ {
  v8::EscapableHandleScope scope;
  bool escaped = false;
};

namespace {

template <class Scope>
napi_status open_scope(napi_env env, Scope** result) {
  return plain(env, result, [&] {
    env->handle_scopes++;
    return put(result, new Scope{decltype(Scope::scope)(env->isolate)});
  });
}

napi_status close_scope(napi_env env, auto* scope) {
  return plain(env, scope, [&] {
    if (env->handle_scopes == 0) return napi_handle_scope_mismatch;
    env->handle_scopes--;
    delete scope;
    return napi_ok;
  });
}

}  // namespace

napi_status napi_open_handle_scope(napi_env env, napi_handle_scope* result) {
  return open_scope(env, result);
}

napi_status napi_close_handle_scope(napi_env env, napi_handle_scope scope) {
  return close_scope(env, scope);
}

napi_status napi_open_escapable_handle_scope(napi_env env, napi_escapable_handle_scope* result) {
  return open_scope(env, result);
}

napi_status napi_close_escapable_handle_scope(napi_env env, napi_escapable_handle_scope scope) {
  return close_scope(env, scope);
}

napi_status napi_escape_handle(napi_env env, napi_escapable_handle_scope scope, napi_value value,
                               napi_value* result) {
  return plain(env, scope && value && result, [&] {
    if (std::exchange(scope->escaped, true)) return napi_escape_called_twice;
    return put(result, scope->scope.Escape(local(value)));
  });
}
