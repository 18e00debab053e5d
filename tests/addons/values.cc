// The synchronous half of Node-API.

#define NAPI_VERSION 10
#include <dlfcn.h>

#include <atomic>
#include <cstring>

#include "support.h"

namespace {

using C = const Call&;

std::atomic<int> finalized = 0;
thread_local napi_ref kept = nullptr;

void free_bytes(napi_env, void* data, void*) {
  delete[] static_cast<char*>(data);
  finalized++;
}

// Reads a string into room for `c[1]` units, and makes a string of what fitted.
template <class Char>
napi_value copy_string(C c, auto read, auto create) {
  Char buffer[64];
  const auto whole = c.get<size_t>(read, c[0], nullptr, 0);
  c.get<size_t>(read, c[0], buffer, c.index(1));
  return c.list({c.number(whole), c.get(create, buffer, NAPI_AUTO_LENGTH)});
}

napi_value define_counter(C c) {
  static const auto count = [](C call) {
    return static_cast<char*>(call.get<void*>(napi_unwrap, call.self));
  };
  const auto construct = [](napi_env env, napi_callback_info info) {
    const Call call(env, info);
    if (!call.get(napi_get_new_target, info)) return call.text("called");
    return call.check(napi_wrap(env, call.self, new char[1]{}, free_bytes, nullptr, nullptr));
  };
  const auto add = [](napi_env env, napi_callback_info info) {
    const Call call(env, info);
    return call.number(*count(call) += call.index(0));
  };
  const auto read = [](napi_env env, napi_callback_info info) {
    const Call call(env, info);
    return call.number(*count(call));
  };
  const napi_property_descriptor properties[] = {
      {.utf8name = "add", .method = add, .attributes = napi_default_method},
      {.utf8name = "count", .getter = read, .setter = add, .attributes = napi_enumerable},
      {.name = c[0], .value = c.number(7), .attributes = napi_static},
  };
  return c.get(napi_define_class, "Counter", NAPI_AUTO_LENGTH, construct, nullptr, 3, properties);
}

napi_value describe_array(C c) {
  napi_typedarray_type type{};
  size_t length = 0;
  void* data = nullptr;
  napi_value buffer = nullptr;
  const auto offset = c.get<size_t>(napi_get_typedarray_info, c[0], &type, &length, &data, &buffer);
  if (!data) return nullptr;
  return c.list({c.number(type), c.number(length), c.number(*static_cast<uint8_t*>(data)), buffer,
                 c.number(offset)});
}

napi_value negate_bigint(C c) {
  int sign = 0;
  uint64_t words[4];
  size_t count = 4;
  c.check(napi_get_value_bigint_words(c.env, c[0], &sign, &count, words));
  return c.get(napi_create_bigint_words, !sign, count, words);
}

napi_value catch_from(C c) {
  const napi_status first = napi_call_function(c.env, c.self, c[0], 0, nullptr, nullptr);
  const napi_status second = napi_call_function(c.env, c.self, c[0], 0, nullptr, nullptr);
  napi_value error = c.get(napi_get_and_clear_last_exception);
  return c.list({c.number(first), c.number(second), error});
}

napi_value escape_twice(C c) {
  const auto scope = c.get<napi_escapable_handle_scope>(napi_open_escapable_handle_scope);
  napi_value escaped = c.get(napi_escape_handle, scope, c.text("escaped"));
  napi_value again = nullptr;
  const napi_status status = napi_escape_handle(c.env, scope, escaped, &again);
  c.check(napi_close_escapable_handle_scope(c.env, scope));
  return c.list({escaped, c.number(status)});
}

napi_value settled_promise(C c) {
  napi_deferred deferred = nullptr;
  napi_value promise = c.get(napi_create_promise, &deferred);
  c.check((c.index(0) ? napi_resolve_deferred : napi_reject_deferred)(c.env, deferred, c[1]));
  return promise;
}

napi_value facts(C c) {
  const auto* node = c.get<const napi_node_version*>(napi_get_node_version);
  Dl_info bound{};
  dladdr(reinterpret_cast<void*>(napi_create_object), &bound);
  return c.list({c.number(c.get<uint32_t>(napi_get_version)),
                 c.list({c.number(node->major), c.number(node->minor), c.number(node->patch)}),
                 c.text(c.get<const char*>(node_api_get_module_file_name)),
                 c.text(bound.dli_fname)});
}

char* new_text() { return std::strcpy(new char[5], "lent"); }
napi_type_tag tag(C c) { return {c.index(1), 0}; }

// clang-format off
constexpr Function kFunctions[] = {
  {"int32", [](C c) { return c.get(napi_create_int32, c.get<int32_t>(napi_get_value_int32, c[0])); }},
  {"uint32", [](C c) { return c.get(napi_create_uint32, c.index(0)); }},
  {"int64", [](C c) { return c.get(napi_create_bigint_int64, c.get<int64_t>(napi_get_value_int64, c[0])); }},
  {"negate", negate_bigint},
  {"utf8", [](C c) { return copy_string<char>(c, napi_get_value_string_utf8, napi_create_string_utf8); }},
  {"latin1", [](C c) { return copy_string<char>(c, napi_get_value_string_latin1, napi_create_string_latin1); }},
  {"utf16", [](C c) { return copy_string<char16_t>(c, napi_get_value_string_utf16, napi_create_string_utf16); }},
  {"symbolFor", [](C c) { return c.get(node_api_symbol_for, "shared", 5); }},
  {"nextDay", [](C c) { return c.get(napi_create_date, c.get<double>(napi_get_date_value, c[0]) + 864e5); }},
  {"typeOf", [](C c) { return c.number(c.get<napi_valuetype>(napi_typeof, c[0])); }},
  {"toNumber", [](C c) { return c.get(napi_coerce_to_number, c[0]); }},
  {"newArray", [](C c) { return c.get(napi_create_array_with_length, c.index(0)); }},
  {"get", [](C c) { return c.get(napi_get_property, c[0], c[1]); }},
  {"set", [](C c) { return c.check(napi_set_property(c.env, c[0], c[1], c[2])); }},
  {"hasOwn", [](C c) { return c.boolean(c.get<bool>(napi_has_own_property, c[0], c[1])); }},
  {"erase", [](C c) { return c.boolean(c.get<bool>(napi_delete_element, c[0], c.index(1))); }},
  {"keys", [](C c) { return c.get(napi_get_property_names, c[0]); }},
  {"ownKeys", [](C c) { return c.get(napi_get_all_property_names, c[0], napi_key_own_only, napi_key_filter(c.index(1)), napi_key_keep_numbers); }},
  {"freeze", [](C c) { return c.check(napi_object_freeze(c.env, c[0])); }},
  {"instanceOf", [](C c) { return c.boolean(c.get<bool>(napi_instanceof, c[0], c[1])); }},
  {"call", [](C c) { return c.get(napi_call_function, c[0], c[1], 2, c.arguments + 2); }},
  {"construct", [](C c) { return c.get(napi_new_instance, c[0], 1, c.arguments + 1); }},
  {"run", [](C c) { return c.get(napi_run_script, c[0]); }},
  {"catchFrom", catch_from},
  {"throwRange", [](C c) { return c.check(napi_throw_range_error(c.env, "E_FAR", "too far")); }},
  {"escapeTwice", escape_twice},
  {"settled", settled_promise},
  {"defineCounter", define_counter},
  {"unwrap", [](C c) { delete[] static_cast<char*>(c.get<void*>(napi_remove_wrap, c[0])); return c[0]; }},
  {"tag", [](C c) { const auto given = tag(c); return c.check(napi_type_tag_object(c.env, c[0], &given)); }},
  {"hasTag", [](C c) { const auto given = tag(c); return c.boolean(c.get<bool>(napi_check_object_type_tag, c[0], &given)); }},
  {"external", [](C c) { return c.get(napi_create_external, new_text(), free_bytes, nullptr); }},
  {"readExternal", [](C c) { return c.text(static_cast<char*>(c.get<void*>(napi_get_value_external, c[0]))); }},
  {"keep", [](C c) { kept = c.get<napi_ref>(napi_create_reference, c[0], 1); return c[0]; }},
  {"weaken", [](C c) { return c.number(c.get<uint32_t>(napi_reference_unref, kept)); }},
  {"kept", [](C c) { return c.get(napi_get_reference_value, kept); }},
  {"finalized", [](C c) { return c.number(finalized.exchange(0)); }},
  {"copyBuffer", [](C c) { return c.get(napi_create_buffer_copy, 4, "copy", nullptr); }},
  {"lendBuffer", [](C c) { return c.get(napi_create_external_buffer, 4, new_text(), free_bytes, nullptr); }},
  {"detach", [](C c) { return c.check(napi_detach_arraybuffer(c.env, c[0])); }},
  {"newTypedArray", [](C c) { return c.get(napi_create_typedarray, napi_typedarray_type(c.index(0)), c.index(1), c[2], c.index(3)); }},
  {"newDataView", [](C c) { return c.get(napi_create_dataview, c.index(0), c[1], c.index(2)); }},
  {"describeArray", describe_array},
  {"facts", facts},
};
// clang-format on

}  // namespace

NAPI_MODULE_INIT() { return export_all(env, exports, kFunctions); }
