#include "bindings/sqlite/convert.h"

namespace gyre::bindings {
namespace {

constexpr int64_t kMaxSafeInteger = (int64_t{1} << 53) - 1;

engine::MaybeValue from_integer(v8::Isolate* isolate, int64_t integer, bool big_integers) {
  if (big_integers) return v8::BigInt::New(isolate, integer);
  if (std::in_range<int32_t>(integer))
    return v8::Integer::New(isolate, static_cast<int32_t>(integer));
  if (integer >= -kMaxSafeInteger && integer <= kMaxSafeInteger)
    return v8::Number::New(isolate, static_cast<double>(integer));
  const std::string message = "Value is too large to be represented as a JavaScript number: ";
  engine::throw_error(isolate,
                      fail_range("ERR_OUT_OF_RANGE", message + std::to_string(integer)).error());
  return {};
}

}  // namespace

engine::MaybeValue from_sql(v8::Isolate* isolate, const sqlite::Value& value, bool big_integers) {
  if (const auto* integer = std::get_if<int64_t>(&value))
    return from_integer(isolate, *integer, big_integers);
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    const bool is_plain = text->size() <= v8::String::kMaxLength && text::is_ascii(as_bytes(*text));
    if (!is_plain) return engine::to_js(isolate, *text);
    return v8::String::NewFromOneByte(isolate, as_bytes(*text).data(), v8::NewStringType::kNormal,
                                      static_cast<int>(text->size()));
  }
  if (const auto* real = std::get_if<double>(&value)) return v8::Number::New(isolate, *real);
  if (const auto* blob = std::get_if<Bytes>(&value))
    return v8::Uint8Array::New(engine::new_array_buffer(isolate, *blob), 0, blob->size());
  return v8::Null(isolate);
}

void throw_sqlite_error(v8::Isolate* isolate, const sqlite::Error::Details& error) {
  if (error.status == SQLITE_OK) return engine::throw_error(isolate, error);
  const auto exception = engine::to_exception(isolate, error).As<v8::Object>();
  const auto define = [&](std::string_view name, engine::Value value) {
    std::ignore = exception->CreateDataProperty(isolate->GetCurrentContext(),
                                                engine::new_name(isolate, name), value);
  };
  define("errcode", v8::Integer::New(isolate, error.status));
  define("errstr", engine::new_name(isolate, sqlite3_errstr(error.status)));
  isolate->ThrowException(exception);
}

}  // namespace gyre::bindings
