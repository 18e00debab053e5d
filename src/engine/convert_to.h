#pragma once

// C++ to JavaScript. Include engine/convert.h, not this.

namespace gyre::engine {

using MaybeValue = v8::MaybeLocal<v8::Value>;

template <class T>
struct ToJs<v8::Local<T>> {
  static constexpr auto kType = kLocalType<T>;

  static MaybeValue convert(v8::Isolate*, v8::Local<T> value) { return value; }
};

template <class T>
struct ToJs<v8::MaybeLocal<T>> {
  static constexpr auto kType = kLocalType<T>;

  static MaybeValue convert(v8::Isolate*, v8::MaybeLocal<T> value) { return value; }
};

template <>
struct ToJs<bool> {
  static constexpr auto kType = "boolean";

  static MaybeValue convert(v8::Isolate* isolate, bool value) {
    return v8::Boolean::New(isolate, value);
  }
};

template <class T>
  requires std::is_arithmetic_v<T> || std::is_enum_v<T>
struct ToJs<T> {
  static constexpr auto kType = "number";

  static MaybeValue convert(v8::Isolate* isolate, T value) {
    return v8::Number::New(isolate, static_cast<double>(value));
  }
};

template <>
struct ToJs<std::nullptr_t> {
  static constexpr auto kType = "null";

  static MaybeValue convert(v8::Isolate* isolate, std::nullptr_t) { return v8::Null(isolate); }
};

// A Result, or its like with a richer kind of Error. A failure is thrown.
template <class T, std::derived_from<Error> Failed>
struct ToJs<std::expected<T, Failed>> : Like<ToJs, T> {
  static MaybeValue convert(v8::Isolate* isolate, std::expected<T, Failed> result) {
    if (!result) {
      ToJs<Failed>::throw_it(isolate, result.error());
      return {};
    }
    if constexpr (std::is_void_v<T>) {
      return v8::Undefined(isolate);
    } else {
      return to_js(isolate, *std::move(result));
    }
  }
};

// An error as a value, for a listener.
template <>
struct ToJs<Error> {
  static constexpr auto kType = "Error";

  static MaybeValue convert(v8::Isolate* isolate, const Error& error) {
    return to_exception(isolate, error);
  }
  static void throw_it(v8::Isolate* isolate, const Error& error) { throw_error(isolate, error); }
};

template <class T>
  requires std::same_as<T, std::string> || std::same_as<T, std::string_view> ||
           std::same_as<T, const char*>
struct ToJs<T> {
  static constexpr auto kType = "string";

  static MaybeValue convert(v8::Isolate* isolate, std::string_view text) {
    return to_js(isolate, new_string(isolate, text));
  }
};

template <>
struct ToJs<Latin1> {
  static constexpr auto kType = "string";

  static MaybeValue convert(v8::Isolate* isolate, Latin1 value) {
    return to_js(isolate, new_latin1_string(isolate, as_bytes(value.text)));
  }
};

template <class T>
  requires std::same_as<T, Bytes> || std::same_as<T, ByteBuffer>
struct ToJs<T> {
  static constexpr auto kType = "ArrayBuffer";

  static MaybeValue convert(v8::Isolate* isolate, T bytes) {
    return new_array_buffer(isolate, std::move(bytes));
  }
};

template <class T>
struct ToJs<std::optional<T>> : MadeOf<ToJs, JsType::Form::kOptional, T> {
  static MaybeValue convert(v8::Isolate* isolate, std::optional<T> value) {
    if (!value) return v8::Undefined(isolate);
    return to_js(isolate, *std::move(value));
  }
};

template <class... T>
struct ToJs<std::variant<T...>> : MadeOf<ToJs, JsType::Form::kUnion, T...> {
  static MaybeValue convert(v8::Isolate* isolate, std::variant<T...> value) {
    return std::visit([&](auto& held) { return to_js(isolate, std::move(held)); }, value);
  }
};

template <class T>
struct ToJs<std::vector<T>> : MadeOf<ToJs, JsType::Form::kArray, T> {
  static MaybeValue convert(v8::Isolate* isolate, std::vector<T> items) {
    v8::LocalVector<v8::Value> values(isolate, items.size());
    for (size_t i = 0; i < items.size(); i++) {
      if (!to_js(isolate, std::move(items[i])).ToLocal(&values[i])) return {};
    }
    return v8::Array::New(isolate, values.data(), values.size());
  }
};

// Converts each argument in turn, and gives nothing once one throws.
template <class... T>
std::optional<std::array<Value, sizeof...(T)>> all_to_js([[maybe_unused]] v8::Isolate* isolate,
                                                         T&&... items) {
  std::array<Value, sizeof...(T)> values;
  [[maybe_unused]] size_t count = 0;
  if (!(to_js(isolate, std::forward<T>(items)).ToLocal(&values[count++]) && ...))
    return std::nullopt;
  return values;
}

template <class... T>
struct ToJs<std::tuple<T...>> : MadeOf<ToJs, JsType::Form::kTuple, T...> {
  static MaybeValue convert(v8::Isolate* isolate, std::tuple<T...> items) {
    auto values =
        std::apply([&](T&... each) { return all_to_js(isolate, std::move(each)...); }, items);
    if (!values) return {};
    return v8::Array::New(isolate, values->data(), values->size());
  }
};

template <class First, class Second>
struct ToJs<std::pair<First, Second>> : ToJs<std::tuple<First, Second>> {};

// A field that is an empty optional is left out.
template <Record T>
struct ToJs<T> : MadeOfFields<ToJs, T> {
  static MaybeValue convert(v8::Isolate* isolate, T record) {
    const v8::Local<v8::Object> object = v8::Object::New(isolate);
    const auto write = [&](std::string_view name, auto& member) {
      Value value;
      return to_js(isolate, std::move(member)).ToLocal(&value) &&
             (value->IsUndefined() ||
              object
                  ->CreateDataProperty(isolate->GetCurrentContext(), new_name(isolate, name), value)
                  .IsJust());
    };
    const auto write_all = [&](const auto&... fields) {
      return (write(fields.name, record.*fields.member) && ...);
    };
    if (!std::apply(write_all, kFields<T>)) return {};
    return object;
  }
};

// A type that holds much memory outside itself says how much with external_size().
template <class T>
struct ToJs<std::shared_ptr<T>> : Opaque<std::shared_ptr<std::remove_const_t<T>>> {
  static MaybeValue convert(v8::Isolate* isolate, std::shared_ptr<T> value) {
    size_t size = sizeof(T);
    if constexpr (requires { value->external_size(); }) size += value->external_size();
    auto mutable_value = std::const_pointer_cast<std::remove_const_t<T>>(std::move(value));
    return to_js(isolate, wrap(isolate, std::move(mutable_value), typeid(T), size));
  }
};

}  // namespace gyre::engine
