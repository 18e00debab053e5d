// Objects, arrays and their properties.

#include <v8-container.h>

#include <algorithm>

#include "napi/env.h"

using namespace gyre::napi;

namespace {

using Context = v8::Local<v8::Context>;
using Object = v8::Local<v8::Object>;

// A primitive stands for its wrapper, as in JavaScript.
template <class Body>
napi_status with_object(napi_env env, napi_value value, bool valid, const Body& body) {
  return catching(env, value && valid, [&] {
    const Context context = env->context();
    Object object;
    if (!local(value)->ToObject(context).ToLocal(&object)) return napi_object_expected;
    return body(context, object);
  });
}

// The three forms of a key. An empty handle is one that is missing or too long.
Value to_key(napi_env, napi_value key) { return local(key); }
Value to_key(napi_env env, const char* name) { return new_name(env, name).FromMaybe(Value()); }
uint32_t to_key(napi_env, uint32_t index) { return index; }
bool is_key(Value key) { return !key.IsEmpty(); }
bool is_key(uint32_t) { return true; }

template <class Key, class Body>
napi_status with_key(napi_env env, napi_value value, Key given, bool valid, const Body& body) {
  return with_object(env, value, valid, [&](Context context, Object object) {
    const auto key = to_key(env, given);
    return is_key(key) ? body(context, object, key) : napi_invalid_arg;
  });
}

napi_status set(napi_env env, napi_value target, auto name, napi_value value) {
  return with_key(env, target, name, value, [&](Context context, Object object, auto key) {
    return succeeded(object->Set(context, key, local(value)));
  });
}

napi_status get(napi_env env, napi_value target, auto name, napi_value* result) {
  return with_key(env, target, name, result, [&](Context context, Object object, auto key) {
    return put(result, object->Get(context, key));
  });
}

napi_status has(napi_env env, napi_value target, auto name, bool* result) {
  return with_key(env, target, name, result, [&](Context context, Object object, auto key) {
    return put(result, object->Has(context, key));
  });
}

napi_status erase(napi_env env, napi_value target, auto name, bool* result) {
  return with_key(env, target, name, true, [&](Context context, Object object, auto key) {
    return put(result, object->Delete(context, key));
  });
}

napi_status restrict_to(napi_env env, napi_value target, v8::IntegrityLevel level) {
  return with_object(env, target, true, [&](Context context, Object object) {
    return succeeded(object->SetIntegrityLevel(context, level));
  });
}

}  // namespace

napi_status napi_create_object(napi_env env, napi_value* result) {
  return plain(env, result, [&] { return put(result, v8::Object::New(env->isolate)); });
}

napi_status node_api_create_object_with_properties(napi_env env, napi_value prototype,
                                                   const napi_value* names,
                                                   const napi_value* values, size_t count,
                                                   napi_value* result) {
  return plain(env, result && (count == 0 || (names && values)), [&] {
    const Value parent = prototype ? local(prototype) : Value(v8::Null(env->isolate));
    if (!parent->IsNull() && !parent->IsObject()) return napi_object_expected;
    if (!std::all_of(names, names + count, [](napi_value name) { return local(name)->IsName(); }))
      return napi_name_expected;
    return put(result, v8::Object::New(env->isolate, parent, locals<v8::Name>(names),
                                       locals(values), count));
  });
}

napi_status napi_create_array(napi_env env, napi_value* result) {
  return napi_create_array_with_length(env, 0, result);
}

napi_status napi_create_array_with_length(napi_env env, size_t length, napi_value* result) {
  // V8 reserves every element, and aborts if it cannot. A longer array starts sparse.
  constexpr size_t kMostReserved = 1 << 25;
  if (length <= kMostReserved)
    return plain(env, result, [&] { return put(result, v8::Array::New(env->isolate, length)); });
  napi_value number = nullptr;
  GYRE_NAPI_TRY(napi_create_array(env, result));
  GYRE_NAPI_TRY(napi_create_double(env, static_cast<double>(length), &number));
  return set(env, *result, "length", number);
}

napi_status napi_is_array(napi_env env, napi_value value, bool* result) {
  return test(env, value, &v8::Value::IsArray, result);
}

napi_status napi_get_array_length(napi_env env, napi_value value, uint32_t* result) {
  return plain(env, value && result, [&] {
    if (!local(value)->IsArray()) return napi_array_expected;
    return put(result, local<v8::Array>(value)->Length());
  });
}

napi_status napi_set_property(napi_env env, napi_value object, napi_value key, napi_value value) {
  return set(env, object, key, value);
}

napi_status napi_get_property(napi_env env, napi_value object, napi_value key, napi_value* result) {
  return get(env, object, key, result);
}

napi_status napi_has_property(napi_env env, napi_value object, napi_value key, bool* result) {
  return has(env, object, key, result);
}

napi_status napi_delete_property(napi_env env, napi_value object, napi_value key, bool* result) {
  return erase(env, object, key, result);
}

napi_status napi_set_named_property(napi_env env, napi_value object, const char* name,
                                    napi_value value) {
  return set(env, object, name, value);
}

napi_status napi_get_named_property(napi_env env, napi_value object, const char* name,
                                    napi_value* result) {
  return get(env, object, name, result);
}

napi_status napi_has_named_property(napi_env env, napi_value object, const char* name,
                                    bool* result) {
  return has(env, object, name, result);
}

napi_status napi_set_element(napi_env env, napi_value object, uint32_t index, napi_value value) {
  return set(env, object, index, value);
}

napi_status napi_get_element(napi_env env, napi_value object, uint32_t index, napi_value* result) {
  return get(env, object, index, result);
}

napi_status napi_has_element(napi_env env, napi_value object, uint32_t index, bool* result) {
  return has(env, object, index, result);
}

napi_status napi_delete_element(napi_env env, napi_value object, uint32_t index, bool* result) {
  return erase(env, object, index, result);
}

napi_status napi_has_own_property(napi_env env, napi_value target, napi_value name, bool* result) {
  return with_key(env, target, name, result, [&](Context context, Object object, Value key) {
    if (!key->IsName()) return napi_name_expected;
    return put(result, object->HasOwnProperty(context, key.As<v8::Name>()));
  });
}

napi_status napi_get_property_names(napi_env env, napi_value object, napi_value* result) {
  const auto filter = static_cast<napi_key_filter>(napi_key_enumerable | napi_key_skip_symbols);
  return napi_get_all_property_names(env, object, napi_key_include_prototypes, filter,
                                     napi_key_numbers_to_strings, result);
}

napi_status napi_get_all_property_names(napi_env env, napi_value target,
                                        napi_key_collection_mode mode, napi_key_filter filter,
                                        napi_key_conversion conversion, napi_value* result) {
  static_assert(
      +napi_key_writable == +v8::ONLY_WRITABLE && +napi_key_enumerable == +v8::ONLY_ENUMERABLE &&
      +napi_key_configurable == +v8::ONLY_CONFIGURABLE &&
      +napi_key_skip_strings == +v8::SKIP_STRINGS && +napi_key_skip_symbols == +v8::SKIP_SYMBOLS);
  using enum v8::KeyCollectionMode;
  using enum v8::KeyConversionMode;
  return with_object(env, target, result, [&](Context context, Object object) {
    return put(result,
               object->GetPropertyNames(
                   context, mode == napi_key_own_only ? kOwnOnly : kIncludePrototypes,
                   static_cast<v8::PropertyFilter>(filter), v8::IndexFilter::kIncludeIndices,
                   conversion == napi_key_keep_numbers ? kKeepNumbers : kConvertToString));
  });
}

napi_status napi_get_prototype(napi_env env, napi_value target, napi_value* result) {
  return with_object(env, target, result,
                     [&](Context, Object object) { return put(result, object->GetPrototypeV2()); });
}

napi_status node_api_set_prototype(napi_env env, napi_value target, napi_value prototype) {
  return with_object(env, target, prototype, [&](Context context, Object object) {
    return succeeded(object->SetPrototypeV2(context, local(prototype)));
  });
}

napi_status napi_object_freeze(napi_env env, napi_value object) {
  return restrict_to(env, object, v8::IntegrityLevel::kFrozen);
}

napi_status napi_object_seal(napi_env env, napi_value object) {
  return restrict_to(env, object, v8::IntegrityLevel::kSealed);
}

napi_status napi_instanceof(napi_env env, napi_value value, napi_value constructor, bool* result) {
  return with_object(env, constructor, value && result, [&](Context context, Object object) {
    if (object->IsFunction()) return put(result, local(value)->InstanceOf(context, object));
    napi_throw_type_error(env, "ERR_NAPI_CONS_FUNCTION", "Constructor must be a function");
    return napi_function_expected;
  });
}
