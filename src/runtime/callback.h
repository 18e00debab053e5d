#pragma once

#include "engine/convert.h"

namespace gyre::runtime {

// A JavaScript function for Realm::enter(), with the async context of the code that passed it.
class Callback {
 public:
  Callback() = default;
  // With no async context: for a function that serves many callers.
  static Callback detached(v8::Isolate* isolate, v8::Local<v8::Function> function) {
    Callback callback;
    callback.function_.Reset(isolate, function);
    return callback;
  }
  Callback(v8::Isolate* isolate, v8::Local<v8::Function> function) : function_(isolate, function) {
    const auto context = isolate->GetContinuationPreservedEmbedderDataV2().As<v8::Value>();
    if (!context->IsUndefined()) async_context_.Reset(isolate, context);
  }

  // For a caller that may be closed between two calls.
  Callback copy(v8::Isolate* isolate) const {
    Callback other;
    other.function_.Reset(isolate, function_);
    other.async_context_.Reset(isolate, async_context_);
    return other;
  }

  explicit operator bool() const { return !function_.IsEmpty(); }
  v8::Local<v8::Function> function(v8::Isolate* isolate) const { return function_.Get(isolate); }
  engine::Value async_context(v8::Isolate* isolate) const {
    if (async_context_.IsEmpty()) return v8::Undefined(isolate);
    return async_context_.Get(isolate);
  }

 private:
  v8::Global<v8::Function> function_;
  v8::Global<v8::Value> async_context_;
};

// Whether JavaScript would take a `Given` for a `Declared`.
template <class Given, class Declared>
constexpr bool kPassesFor = [] {
  using engine::ToJs;
  if constexpr (std::same_as<Given, Declared> || std::same_as<Declared, engine::Value>) {
    return true;
  } else if constexpr (requires { ToJs<Given>::kType, ToJs<Declared>::kType; }) {
    return !std::is_enum_v<Declared> &&
           std::string_view(ToJs<Given>::kType) == ToJs<Declared>::kType;
  } else {
    return false;
  }
}();
template <class Given, class T>
constexpr bool kPassesFor<Given, std::optional<T>> =
    std::same_as<Given, std::optional<T>> || kPassesFor<Given, T>;
template <class Given, class... T>
constexpr bool kPassesFor<Given, std::variant<T...>> =
    std::same_as<Given, std::variant<T...>> || (kPassesFor<Given, T> || ...);

// A Callback whose arguments are declared. lib/native has their types, and Realm::enter() does not
// compile with others, though it may leave out those at the end that an event has no use for.
template <class... Declared>
class CallbackOf : public Callback {
 public:
  CallbackOf() = default;
  explicit CallbackOf(Callback callback) : Callback(std::move(callback)) {}

  template <class... Given>
  static constexpr bool kTakes = []<size_t... kIndex>(std::index_sequence<kIndex...>) {
    return (
        kPassesFor<std::decay_t<Given>, std::tuple_element_t<kIndex, std::tuple<Declared...>>> &&
        ...);
  }(std::index_sequence_for<Given...>{});
};

// The first argument of a callback in Node's style.
using ErrorOrNull = std::variant<Error, std::nullptr_t>;

}  // namespace gyre::runtime

template <>
struct gyre::engine::FromJs<gyre::runtime::Callback> {
  static constexpr auto kType = "AnyFunction";

  static std::optional<runtime::Callback> convert(v8::Isolate* isolate, Value value) {
    if (!value->IsFunction()) return std::nullopt;
    return runtime::Callback(isolate, value.As<v8::Function>());
  }
};

template <class... Declared>
struct gyre::engine::FromJs<gyre::runtime::CallbackOf<Declared...>>
    : MadeOf<ToJs, JsType::Form::kCallback, Declared...> {
  using Typed = runtime::CallbackOf<Declared...>;

  static std::optional<Typed> convert(v8::Isolate* isolate, Value value) {
    if (!value->IsFunction()) return std::nullopt;
    return Typed(runtime::Callback(isolate, value.As<v8::Function>()));
  }
};
