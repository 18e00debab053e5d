// Primitive values and dates, to and from C.

#include <v8-date.h>

#include <algorithm>
#include <climits>
#include <cmath>

#include "napi/env.h"

using namespace gyre::napi;

namespace {

constexpr auto kText = v8::NewStringType::kNormal;
constexpr auto kKey = v8::NewStringType::kInternalized;

template <class Make>
napi_status create(napi_env env, napi_value* result, const Make& make) {
  return plain(env, result, [&] { return put(result, make()); });
}

// `make` is one of String's NewFrom functions.
template <class Unit, class Char>
napi_status create_string(napi_env env,
                          v8::MaybeLocal<v8::String> (*make)(v8::Isolate*, const Unit*,
                                                             v8::NewStringType, int),
                          v8::NewStringType type, const Char* text, size_t length,
                          napi_value* result) {
  const bool automatic = length == NAPI_AUTO_LENGTH;
  return plain(env, result && (text || length == 0) && (automatic || length <= INT_MAX), [&] {
    const size_t count = automatic ? std::char_traits<Char>::length(text) : length;
    if (count > v8::String::kMaxLength) return napi_generic_failure;
    return put(result, make(env->isolate, reinterpret_cast<const Unit*>(text), type, count));
  });
}

// An external string may be copied, provided that its finalizer then runs at once.
napi_status release_copied(napi_env env, napi_status status, Finalizer finalizer, bool* copied) {
  GYRE_NAPI_TRY(status);
  if (finalizer.function) finalizer.function(env, finalizer.data, finalizer.hint);
  return put(copied, true);
}

template <class Read>
napi_status read_number(napi_env env, napi_value value, auto* result, const Read& read) {
  return plain(env, value && result, [&] {
    if (!local(value)->IsNumber()) return napi_number_expected;
    return put(result, read(local<v8::Number>(value)));
  });
}

// With no buffer, the result is what `measure` gives. `write` gets the room before the final NUL.
template <class Char, class Measure, class Write>
napi_status read_string(napi_env env, napi_value value, Char* buffer, size_t size, size_t* result,
                        const Measure& measure, const Write& write) {
  return plain(env, value, [&] {
    const auto string = local<v8::String>(value);
    if (!string->IsString()) return napi_string_expected;
    if (!buffer) return result ? put(result, measure(string)) : napi_invalid_arg;
    if (size == 0) return put(result, 0);
    const size_t written = write(string, size - 1);
    buffer[written] = 0;
    return put(result, written);
  });
}

size_t count_units(v8::Local<v8::String> string) { return string->Length(); }

template <class Read>
napi_status read_bigint(napi_env env, napi_value value, bool valid, const Read& read) {
  return plain(env, value && valid, [&] {
    return local(value)->IsBigInt() ? read(local<v8::BigInt>(value)) : napi_bigint_expected;
  });
}

template <class T>
napi_status coerce(napi_env env, napi_value value,
                   v8::MaybeLocal<T> (v8::Value::*to)(v8::Local<v8::Context>) const,
                   napi_status otherwise, napi_value* result) {
  return catching(env, value && result, [&] {
    return put(result, (*local(value)->*to)(env->context())) == napi_ok ? napi_ok : otherwise;
  });
}

napi_valuetype type_of(Value value) {
  if (value->IsString()) return napi_string;
  if (value->IsUndefined()) return napi_undefined;
  if (value->IsNull()) return napi_null;
  if (value->IsNumber()) return napi_number;
  if (value->IsFunction()) return napi_function;
  if (value->IsExternal()) return napi_external;
  if (value->IsObject()) return napi_object;
  if (value->IsBoolean()) return napi_boolean;
  return value->IsSymbol() ? napi_symbol : napi_bigint;
}

}  // namespace

v8::MaybeLocal<v8::String> gyre::napi::new_name(napi_env env, const char* utf8, size_t length) {
  napi_value name = nullptr;
  node_api_create_property_key_utf8(env, utf8, length, &name);
  return local<v8::String>(name);
}

napi_status napi_get_undefined(napi_env env, napi_value* result) {
  return create(env, result, [&] { return v8::Undefined(env->isolate); });
}

napi_status napi_get_null(napi_env env, napi_value* result) {
  return create(env, result, [&] { return v8::Null(env->isolate); });
}

napi_status napi_get_global(napi_env env, napi_value* result) {
  return create(env, result, [&] { return env->context()->Global(); });
}

napi_status napi_get_boolean(napi_env env, bool value, napi_value* result) {
  return create(env, result, [&] { return v8::Boolean::New(env->isolate, value); });
}

napi_status napi_create_double(napi_env env, double value, napi_value* result) {
  return create(env, result, [&] { return v8::Number::New(env->isolate, value); });
}

napi_status napi_create_int32(napi_env env, int32_t value, napi_value* result) {
  return create(env, result, [&] { return v8::Integer::New(env->isolate, value); });
}

napi_status napi_create_uint32(napi_env env, uint32_t value, napi_value* result) {
  return create(env, result, [&] { return v8::Integer::NewFromUnsigned(env->isolate, value); });
}

napi_status napi_create_int64(napi_env env, int64_t value, napi_value* result) {
  return napi_create_double(env, static_cast<double>(value), result);
}

napi_status napi_create_bigint_int64(napi_env env, int64_t value, napi_value* result) {
  return create(env, result, [&] { return v8::BigInt::New(env->isolate, value); });
}

napi_status napi_create_bigint_uint64(napi_env env, uint64_t value, napi_value* result) {
  return create(env, result, [&] { return v8::BigInt::NewFromUnsigned(env->isolate, value); });
}

napi_status napi_create_bigint_words(napi_env env, int sign, size_t count, const uint64_t* words,
                                     napi_value* result) {
  return catching(env, words && result && count <= INT_MAX, [&] {
    return put(result, v8::BigInt::NewFromWords(env->context(), sign, count, words));
  });
}

napi_status napi_create_date(napi_env env, double time, napi_value* result) {
  return create(env, result, [&] { return v8::Date::New(env->context(), time); });
}

napi_status napi_create_string_latin1(napi_env env, const char* text, size_t length,
                                      napi_value* result) {
  return create_string(env, v8::String::NewFromOneByte, kText, text, length, result);
}

napi_status napi_create_string_utf8(napi_env env, const char* text, size_t length,
                                    napi_value* result) {
  return create_string(env, v8::String::NewFromUtf8, kText, text, length, result);
}

napi_status napi_create_string_utf16(napi_env env, const char16_t* text, size_t length,
                                     napi_value* result) {
  return create_string(env, v8::String::NewFromTwoByte, kText, text, length, result);
}

napi_status node_api_create_property_key_latin1(napi_env env, const char* text, size_t length,
                                                napi_value* result) {
  return create_string(env, v8::String::NewFromOneByte, kKey, text, length, result);
}

napi_status node_api_create_property_key_utf8(napi_env env, const char* text, size_t length,
                                              napi_value* result) {
  return create_string(env, v8::String::NewFromUtf8, kKey, text, length, result);
}

napi_status node_api_create_property_key_utf16(napi_env env, const char16_t* text, size_t length,
                                               napi_value* result) {
  return create_string(env, v8::String::NewFromTwoByte, kKey, text, length, result);
}

napi_status node_api_create_external_string_latin1(napi_env env, char* text, size_t length,
                                                   napi_finalize finalize, void* hint,
                                                   napi_value* result, bool* copied) {
  return release_copied(env, napi_create_string_latin1(env, text, length, result),
                        {finalize, text, hint}, copied);
}

napi_status node_api_create_external_string_utf16(napi_env env, char16_t* text, size_t length,
                                                  napi_finalize finalize, void* hint,
                                                  napi_value* result, bool* copied) {
  return release_copied(env, napi_create_string_utf16(env, text, length, result),
                        {finalize, text, hint}, copied);
}

napi_status napi_create_symbol(napi_env env, napi_value description, napi_value* result) {
  return plain(env, result, [&] {
    if (description && !local(description)->IsString()) return napi_string_expected;
    return put(result, v8::Symbol::New(env->isolate, local<v8::String>(description)));
  });
}

napi_status node_api_symbol_for(napi_env env, const char* text, size_t length, napi_value* result) {
  GYRE_NAPI_TRY(napi_create_string_utf8(env, text, length, result));
  return put(result, v8::Symbol::For(env->isolate, local<v8::String>(*result)));
}

napi_status napi_typeof(napi_env env, napi_value value, napi_valuetype* result) {
  return plain(env, value && result, [&] { return put(result, type_of(local(value))); });
}

napi_status napi_strict_equals(napi_env env, napi_value left, napi_value right, bool* result) {
  return plain(env, left && right && result,
               [&] { return put(result, local(left)->StrictEquals(local(right))); });
}

napi_status napi_get_value_bool(napi_env env, napi_value value, bool* result) {
  return plain(env, value && result, [&] {
    return local(value)->IsBoolean() ? put(result, local(value)->IsTrue()) : napi_boolean_expected;
  });
}

napi_status napi_get_value_double(napi_env env, napi_value value, double* result) {
  return read_number(env, value, result, [](auto number) { return number->Value(); });
}

// Out of range, an int64_t is the nearest one and an int32_t is the low bits.
napi_status napi_get_value_int64(napi_env env, napi_value value, int64_t* result) {
  return read_number(env, value, result, [](auto number) -> int64_t {
    const double exact = number->Value();
    if (!std::isfinite(exact)) return 0;
    return exact >= 0x1p63 ? INT64_MAX : static_cast<int64_t>(std::max(exact, -0x1p63));
  });
}

napi_status napi_get_value_uint32(napi_env env, napi_value value, uint32_t* result) {
  return read_number(env, value, result, [](auto number) -> uint32_t {
    const double exact = number->Value();
    if (std::abs(exact) < 0x1p63) return static_cast<int64_t>(exact);
    return std::isfinite(exact) ? static_cast<int64_t>(std::fmod(exact, 0x1p32)) : 0;
  });
}

napi_status napi_get_value_int32(napi_env env, napi_value value, int32_t* result) {
  return napi_get_value_uint32(env, value, reinterpret_cast<uint32_t*>(result));
}

napi_status napi_get_value_bigint_int64(napi_env env, napi_value value, int64_t* result,
                                        bool* lossless) {
  return read_bigint(env, value, result && lossless,
                     [&](auto big) { return put(result, big->Int64Value(lossless)); });
}

napi_status napi_get_value_bigint_uint64(napi_env env, napi_value value, uint64_t* result,
                                         bool* lossless) {
  return read_bigint(env, value, result && lossless,
                     [&](auto big) { return put(result, big->Uint64Value(lossless)); });
}

napi_status napi_get_value_bigint_words(napi_env env, napi_value value, int* sign, size_t* count,
                                        uint64_t* words) {
  return read_bigint(env, value, count && !sign == !words, [&](auto big) {
    if (words) {
      int room = std::min<size_t>(*count, INT_MAX);
      big->ToWordsArray(sign, &room, words);
    }
    return put(count, big->WordCount());
  });
}

napi_status napi_get_value_string_latin1(napi_env env, napi_value value, char* buffer, size_t size,
                                         size_t* result) {
  return read_string(env, value, buffer, size, result, count_units, [&](auto string, size_t room) {
    const size_t count = std::min(room, count_units(string));
    string->WriteOneByteV2(env->isolate, 0, count, reinterpret_cast<uint8_t*>(buffer));
    return count;
  });
}

napi_status napi_get_value_string_utf16(napi_env env, napi_value value, char16_t* buffer,
                                        size_t size, size_t* result) {
  return read_string(env, value, buffer, size, result, count_units, [&](auto string, size_t room) {
    const size_t count = std::min(room, count_units(string));
    string->WriteV2(env->isolate, 0, count, reinterpret_cast<uint16_t*>(buffer));
    return count;
  });
}

napi_status napi_get_value_string_utf8(napi_env env, napi_value value, char* buffer, size_t size,
                                       size_t* result) {
  return read_string(
      env, value, buffer, size, result,
      [&](auto string) { return string->Utf8LengthV2(env->isolate); },
      [&](auto string, size_t room) {
        return string->WriteUtf8V2(env->isolate, buffer, room,
                                   v8::String::WriteFlags::kReplaceInvalidUtf8);
      });
}

napi_status napi_is_date(napi_env env, napi_value value, bool* result) {
  return test(env, value, &v8::Value::IsDate, result);
}

napi_status napi_get_date_value(napi_env env, napi_value value, double* result) {
  return plain(env, value && result, [&] {
    if (!local(value)->IsDate()) return napi_date_expected;
    return put(result, local<v8::Date>(value)->ValueOf());
  });
}

napi_status napi_coerce_to_bool(napi_env env, napi_value value, napi_value* result) {
  return plain(env, value && result,
               [&] { return put(result, local(value)->ToBoolean(env->isolate)); });
}

napi_status napi_coerce_to_number(napi_env env, napi_value value, napi_value* result) {
  return coerce(env, value, &v8::Value::ToNumber, napi_number_expected, result);
}

napi_status napi_coerce_to_object(napi_env env, napi_value value, napi_value* result) {
  return coerce(env, value, &v8::Value::ToObject, napi_object_expected, result);
}

napi_status napi_coerce_to_string(napi_env env, napi_value value, napi_value* result) {
  return coerce(env, value, &v8::Value::ToString, napi_string_expected, result);
}
