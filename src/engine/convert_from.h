#pragma once

// JavaScript to C++. Include engine/convert.h, not this.

namespace gyre::engine {

template <>
struct FromJs<bool> {
  static constexpr auto kType = "boolean";

  static std::optional<bool> convert(v8::Isolate*, Value value) {
    if (value->IsTrue()) return true;
    if (value->IsFalse()) return false;
    return std::nullopt;
  }
};

template <>
struct FromJs<double> {
  static constexpr auto kType = "number";

  static std::optional<double> convert(v8::Isolate*, Value value) {
    if (!value->IsNumber()) return std::nullopt;
    return value.As<v8::Number>()->Value();
  }
};

template <std::integral T>
struct FromJs<T> {
  // Any integer may come as a BigInt, but only offsets and the like are meant to.
  static constexpr auto kType = std::same_as<T, int64_t> ? "number | bigint" : "number";

  static std::optional<T> convert(v8::Isolate* isolate, Value value) {
    const std::optional<int64_t> whole = exact(isolate, value);
    if (!whole || !std::in_range<T>(*whole)) return std::nullopt;
    return static_cast<T>(*whole);
  }

 private:
  static std::optional<int64_t> exact(v8::Isolate* isolate, Value value) {
    if (const std::optional<double> number = from_js<double>(isolate, value)) {
      if (!(std::abs(*number) < 0x1p63)) return std::nullopt;
      const auto whole = static_cast<int64_t>(*number);
      return static_cast<double>(whole) == *number ? std::optional(whole) : std::nullopt;
    }
    bool lossless = false;
    const int64_t whole = value->IsBigInt() ? value.As<v8::BigInt>()->Int64Value(&lossless) : 0;
    return lossless ? std::optional(whole) : std::nullopt;
  }
};

// An enum that comes from JavaScript names its last value kLast, and has no gaps.
template <class T>
  requires std::is_enum_v<T>
struct FromJs<T> {
  static constexpr auto kType = "number";

  static std::optional<T> convert(v8::Isolate* isolate, Value value) {
    const std::optional<uint32_t> number = from_js<uint32_t>(isolate, value);
    if (!number || *number > static_cast<uint32_t>(T::kLast)) return std::nullopt;
    return static_cast<T>(*number);
  }
};

template <>
struct FromJs<std::string> {
  static constexpr auto kType = "string";

  static std::optional<std::string> convert(v8::Isolate* isolate, Value value) {
    if (!value->IsString()) return std::nullopt;
    return to_utf8(isolate, value.As<v8::String>());
  }
};

template <>
struct FromJs<Path> {
  static constexpr auto kType = "string | Bytes";

  static std::optional<Path> convert(v8::Isolate* isolate, Value value) {
    std::optional<std::string> bytes = from_js<std::string>(isolate, value);
    if (!bytes) {
      if (const auto borrowed = borrow_bytes(value)) bytes = as_text(*borrowed);
    }
    if (!bytes || bytes->contains('\0')) return std::nullopt;
    return Path{*std::move(bytes)};
  }
};

template <class T, auto kConvert>
struct BytesFromJs {
  static constexpr auto kType = "Bytes";

  static std::optional<T> convert(v8::Isolate*, Value value) { return kConvert(value); }
};
template <>
struct FromJs<Bytes> : BytesFromJs<Bytes, borrow_bytes> {};
template <>
struct FromJs<MutableBytes> : BytesFromJs<MutableBytes, borrow_bytes> {};
template <>
struct FromJs<SharedBytes> : BytesFromJs<SharedBytes, share_bytes> {};
template <>
struct FromJs<SharedMutableBytes> : BytesFromJs<SharedMutableBytes, share_mutable_bytes> {};

template <class T>
struct FromJs<v8::Local<T>> {
  static constexpr auto kType = kLocalType<T>;

  static std::optional<v8::Local<T>> convert(v8::Isolate*, Value value) {
    return fits(value) ? std::optional(value.As<T>()) : std::nullopt;
  }

  static bool fits(Value value) {
    if constexpr (std::same_as<T, v8::Value>)
      return true;
    else if constexpr (std::same_as<T, v8::String>)
      return value->IsString();
    else if constexpr (std::same_as<T, v8::Symbol>)
      return value->IsSymbol();
    else if constexpr (std::same_as<T, v8::BigInt>)
      return value->IsBigInt();
    else if constexpr (std::same_as<T, v8::Object>)
      return value->IsObject();
    else if constexpr (std::same_as<T, v8::Array>)
      return value->IsArray();
    else if constexpr (std::same_as<T, v8::Function>)
      return value->IsFunction();
    else if constexpr (std::same_as<T, v8::Promise>)
      return value->IsPromise();
    else if constexpr (std::same_as<T, v8::ArrayBuffer>)
      return value->IsArrayBuffer();
    else if constexpr (std::same_as<T, v8::ArrayBufferView>)
      return value->IsArrayBufferView();
    else
      static_assert(false, "no check for this kind of value");
  }
};

template <class T>
struct FromJs<std::optional<T>> : MadeOf<FromJs, JsType::Form::kOptional, T> {
  static constexpr bool kRunsScript = engine::kRunsScript<T>;

  static std::optional<std::optional<T>> convert(v8::Isolate* isolate, Value value) {
    if (value->IsNullOrUndefined()) return std::make_optional(std::optional<T>());
    std::optional<T> present = from_js<T>(isolate, value);
    if (!present) return std::nullopt;
    return std::make_optional(std::move(present));
  }
};

template <class... T>
struct FromJs<std::variant<T...>> : MadeOf<FromJs, JsType::Form::kUnion, T...> {
  static constexpr bool kRunsScript = (engine::kRunsScript<T> || ...);

  static std::optional<std::variant<T...>> convert(v8::Isolate* isolate, Value value) {
    std::optional<std::variant<T...>> result;
    const auto keep = [&]<class One>(std::optional<One> one) {
      if (one) result.emplace(std::in_place_type<One>, *std::move(one));
      return result.has_value();
    };
    (keep(from_js<T>(isolate, value)) || ...);
    return result;
  }
};

// from_js() into an empty optional. An optional that is built and then copied stalls the processor
// for longer than the conversion takes, so the commonest types are stored directly.
template <class T>
[[gnu::always_inline]] inline void from_js_into(v8::Isolate* isolate, Value value,
                                                std::optional<T>& empty) {
  if constexpr (std::is_enum_v<T> || (std::integral<T> && !std::same_as<T, bool>)) {
    // Most integers are in the handle itself. Asking V8 for one takes two calls into its library.
    using v8::internal::Internals;
    const v8::internal::Address tagged = v8::internal::ValueHelper::ValueAsAddress(*value);
    const int small = Internals::SmiValue(tagged);
    bool fits = false;
    if constexpr (std::is_enum_v<T>) {
      fits = small >= 0 && small <= static_cast<int>(T::kLast);
    } else {
      fits = std::in_range<T>(small);
    }
    if (!Internals::HasHeapObjectTag(tagged) && fits) [[likely]] {
      empty.emplace(static_cast<T>(small));
      return;
    }
  } else if constexpr (requires { FromJs<T>::fits(value); }) {
    if (FromJs<T>::fits(value)) empty.emplace(T::Cast(value));
    return;
  }
  ::new (&empty) std::optional<T>(from_js<T>(isolate, value));
}

// Reads one property or element of an object.
template <class T>
std::optional<T> property_from_js(v8::Isolate* isolate, Value object, auto key) {
  static_assert(!kBorrowed<T>, "the next getter could free it: use a shared type");
  Value value;
  if (!object.As<v8::Object>()->Get(isolate->GetCurrentContext(), key).ToLocal(&value)) {
    return std::nullopt;
  }
  return from_js<T>(isolate, value);
}

template <class T>
struct FromJs<std::vector<T>> : MadeOf<FromJs, JsType::Form::kArray, T> {
  static constexpr bool kRunsScript = true;

  static std::optional<std::vector<T>> convert(v8::Isolate* isolate, Value value) {
    if (!value->IsArray()) return std::nullopt;
    std::vector<T> items;
    for (uint32_t i = 0, count = value.As<v8::Array>()->Length(); i < count; i++) {
      std::optional<T> item = property_from_js<T>(isolate, value, i);
      if (!item) return std::nullopt;
      items.push_back(*std::move(item));
    }
    return items;
  }
};

template <class First, class Second>
struct FromJs<std::pair<First, Second>> : MadeOf<FromJs, JsType::Form::kTuple, First, Second> {
  static constexpr bool kRunsScript = true;

  static std::optional<std::pair<First, Second>> convert(v8::Isolate* isolate, Value value) {
    if (!value->IsArray()) return std::nullopt;
    auto first = property_from_js<First>(isolate, value, 0U);
    auto second = first ? property_from_js<Second>(isolate, value, 1U) : std::nullopt;
    if (!second) return std::nullopt;
    return std::pair(*std::move(first), *std::move(second));
  }
};

template <Record T>
struct FromJs<T> : MadeOfFields<FromJs, T> {
  static constexpr bool kRunsScript = true;

  static std::optional<T> convert(v8::Isolate* isolate, Value value) {
    if (!value->IsObject()) return std::nullopt;
    T record{};
    const auto read = [&]<class Member>(std::string_view name, Member& member) {
      auto converted = property_from_js<Member>(isolate, value, new_name(isolate, name));
      if (!converted) return false;
      member = *std::move(converted);
      return true;
    };
    const auto read_all = [&](const auto&... fields) {
      return (read(fields.name, record.*fields.member) && ...);
    };
    if (!std::apply(read_all, kFields<T>)) return std::nullopt;
    return record;
  }
};

template <class T>
struct FromJs<std::shared_ptr<T>> : Opaque<std::shared_ptr<std::remove_const_t<T>>> {
  static std::optional<std::shared_ptr<T>> convert(v8::Isolate* isolate, Value value) {
    const std::shared_ptr<void>* held = unwrap(isolate, value, typeid(T));
    if (!held) return std::nullopt;
    return std::static_pointer_cast<T>(*held);
  }
};

// What a `T&` parameter is converted as.
template <class T>
struct FromJs<T*> : Opaque<std::shared_ptr<std::remove_const_t<T>>> {
  static std::optional<T*> convert(v8::Isolate* isolate, Value value) {
    const std::shared_ptr<void>* held = unwrap(isolate, value, typeid(T));
    if (!held) return std::nullopt;
    return static_cast<T*>(held->get());
  }
};

}  // namespace gyre::engine
