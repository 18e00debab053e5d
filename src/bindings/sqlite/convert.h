#pragma once

// Between SQLite's values and JavaScript's.

#include "engine/encoding.h"
#include "engine/read_bytes.h"
#include "sqlite/error.h"
#include "sqlite/value.h"

namespace gyre::bindings {

// Empty after throwing: for a string that is too long, or an integer that a number cannot hold.
engine::MaybeValue from_sql(v8::Isolate* isolate, const sqlite::Value& value, bool big_integers);

enum class Unfit : uint8_t { kWrongType, kTooLarge };

// Calls `use` with the SQLite value for `value`, and returns what it does. `use` must not touch V8,
// because the text or bytes are lent in place.
template <class Use>
auto with_sql_value(v8::Isolate* isolate, engine::Value value, Use use)
    -> std::expected<decltype(use(nullptr)), Unfit> {
  if (value->IsString()) {
    {
      const engine::StringChars held(isolate, value.As<v8::String>());
      const text::Chars chars = held.get();
      const auto* narrow = std::get_if<std::string_view>(&chars);
      if (narrow && text::is_ascii(as_bytes(*narrow))) return use(*narrow);
    }
    return use(std::string_view(engine::to_utf8(isolate, value.As<v8::String>())));
  }
  if (value->IsNumber()) return use(value.As<v8::Number>()->Value());
  if (value->IsNullOrUndefined()) return use(nullptr);
  if (value->IsBigInt()) {
    const std::optional<int64_t> integer = engine::from_js<int64_t>(isolate, value);
    if (!integer) return std::unexpected(Unfit::kTooLarge);
    return use(*integer);
  }
  if (const auto bytes = engine::from_js<engine::ReadBytes>(isolate, value))
    return use(bytes->get());
  return std::unexpected(Unfit::kWrongType);
}

void throw_sqlite_error(v8::Isolate* isolate, const sqlite::Error::Details& error);

}  // namespace gyre::bindings

template <class T>
struct gyre::engine::ToJs<gyre::sqlite::Result<T>> : Like<ToJs, T> {
  static MaybeValue convert(v8::Isolate* isolate, sqlite::Result<T> result) {
    if (!result) {
      bindings::throw_sqlite_error(isolate, *result.error().details);
      return {};
    }
    if constexpr (std::is_void_v<T>) {
      return v8::Undefined(isolate);
    } else {
      return to_js(isolate, *std::move(result));
    }
  }
};
