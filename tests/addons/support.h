#pragma once

// Shorthand for the test addons. The tests in tests/js/host/addons make the assertions.

#include <node_api.h>

#include <initializer_list>

// One call from JavaScript.
struct Call {
  Call(napi_env env, napi_callback_info info) : env(env) {
    napi_get_cb_info(env, info, &count, arguments, &self, &data);
  }

  napi_value operator[](size_t index) const { return arguments[index]; }

  // Calls a function whose last parameter is its result. A failure throws the status's message.
  template <class T = napi_value>
  T get(auto function, auto... given) const {
    T result{};
    check(function(env, given..., &result));
    return result;
  }

  napi_value check(napi_status status) const {
    if (status == napi_ok) return nullptr;
    const napi_extended_error_info* info = nullptr;
    napi_get_last_error_info(env, &info);
    napi_throw_error(env, "STATUS", info->error_message);
    return nullptr;
  }

  uint32_t index(size_t at) const { return get<uint32_t>(napi_get_value_uint32, arguments[at]); }
  napi_value number(double value) const { return get(napi_create_double, value); }
  napi_value boolean(bool value) const { return get(napi_get_boolean, value); }
  napi_value text(const char* value) const {
    return get(napi_create_string_utf8, value, NAPI_AUTO_LENGTH);
  }
  napi_value list(std::initializer_list<napi_value> items) const {
    napi_value array = get(napi_create_array);
    for (uint32_t at = 0; napi_value item : items) napi_set_element(env, array, at++, item);
    return array;
  }

  napi_env env;
  size_t count = 4;
  napi_value arguments[4] = {};
  napi_value self = nullptr;
  void* data = nullptr;
};

struct Function {
  const char* name;
  napi_value (*body)(const Call&);
};

template <size_t kCount>
napi_value export_all(napi_env env, napi_value exports, const Function (&functions)[kCount]) {
  const auto dispatch = [](napi_env caller, napi_callback_info info) {
    const Call call(caller, info);
    return static_cast<Function*>(call.data)->body(call);
  };
  for (const Function& each : functions) {
    napi_value function = nullptr;
    napi_create_function(env, each.name, NAPI_AUTO_LENGTH, dispatch, const_cast<Function*>(&each),
                         &function);
    napi_set_named_property(env, exports, each.name, function);
  }
  return exports;
}
