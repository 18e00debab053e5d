#pragma once

// Conversions between JavaScript values and C++ types. None coerces: a value of the wrong type is
// refused. To teach them a type, specialise FromJs or ToJs (engine/js_type.h), or kFields for a
// plain struct.
//
//   C++                                 JavaScript
//   bool, integers, enums, double       boolean, number (integers must be exact and in range)
//   std::string, std::string_view       string, as UTF-8
//   Latin1                              string, one byte a character (to JavaScript only)
//   Path                                string or bytes, with no NUL (from JavaScript only)
//   Bytes, MutableBytes, Shared*Bytes   any view or buffer; Bytes comes back as a new ArrayBuffer
//   ByteBuffer                          ArrayBuffer, with no copy (to JavaScript only)
//   std::optional, std::variant         undefined (or null), and the first type that fits
//   std::vector, std::pair, std::tuple  array
//   std::shared_ptr<T>, T&              an opaque object, freed by the garbage collector
//   v8::Local<T>                        as it is

#include <v8-container.h>
#include <v8-context.h>
#include <v8-function.h>
#include <v8-isolate.h>
#include <v8-primitive.h>
#include <v8-promise.h>
#include <v8-typed-array.h>

#include <cmath>
#include <concepts>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "base/bytes.h"
#include "base/path.h"
#include "base/result.h"
#include "engine/buffers.h"
#include "engine/exception.h"
#include "engine/js_type.h"
#include "engine/strings.h"
#include "engine/wrapper.h"

namespace gyre::engine {

using Value = v8::Local<v8::Value>;

template <class T>
std::optional<T> from_js(v8::Isolate* isolate, Value value) {
  return FromJs<T>::convert(isolate, value);
}

template <class T>
v8::MaybeLocal<v8::Value> to_js(v8::Isolate* isolate, T&& value) {
  return ToJs<std::decay_t<T>>::convert(isolate, std::forward<T>(value));
}

// Converting one of these can call a getter, which can detach a buffer or close a resource.
template <class T>
constexpr bool kRunsScript = requires { requires FromJs<T>::kRunsScript; };
// And these are what a getter could leave dangling.
template <class T>
constexpr bool kBorrowed =
    std::is_pointer_v<T> || std::same_as<T, Bytes> || std::same_as<T, MutableBytes>;
template <class T>
constexpr bool kBorrowed<std::optional<T>> = kBorrowed<T>;
template <class... T>
constexpr bool kBorrowed<std::variant<T...>> = (kBorrowed<T> || ...);

struct Latin1 {
  std::string_view text;
};

// Maps a struct to an object with the same fields, in both directions:
//   template <>
//   constexpr auto engine::kFields<Address> = std::tuple{field("port", &Address::port)};
template <class T>
constexpr std::nullptr_t kFields = nullptr;
template <class T>
concept Record = !std::is_null_pointer_v<std::remove_cv_t<decltype(kFields<T>)>>;

template <class Struct, class Member>
struct Field {
  std::string_view name;
  Member Struct::* member;
  Label label;
};

template <class Struct, class Member>
constexpr Field<Struct, Member> field(Label label, Member Struct::* member) {
  return {label.name(), member, label};
}

template <template <class> class Way, Record T>
struct MadeOfFields {
  static void describe(JsType& type) {
    type.form = JsType::Form::kRecord;
    std::apply([&](const auto&... fields) { (describe_field(type.add_part(), fields), ...); },
               kFields<T>);
  }

 private:
  template <class Struct, class Member>
  static void describe_field(JsType& part, const Field<Struct, Member>& field) {
    part.label = field.label;
    engine::describe<Way, Member>(part);
  }
};

// The TypeScript for a v8::Local<T>.
template <class T>
constexpr const char* kLocalType = std::same_as<T, v8::String>            ? "string"
                                   : std::same_as<T, v8::Symbol>          ? "symbol"
                                   : std::same_as<T, v8::BigInt>          ? "bigint"
                                   : std::same_as<T, v8::Object>          ? "object"
                                   : std::same_as<T, v8::Array>           ? "unknown[]"
                                   : std::same_as<T, v8::Function>        ? "AnyFunction"
                                   : std::same_as<T, v8::Promise>         ? "Promise<unknown>"
                                   : std::same_as<T, v8::ArrayBuffer>     ? "ArrayBuffer"
                                   : std::same_as<T, v8::ArrayBufferView> ? "ArrayBufferView"
                                                                          : "unknown";

}  // namespace gyre::engine

#include "engine/convert_from.h"
#include "engine/convert_to.h"
