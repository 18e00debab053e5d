#pragma once

// A binding is a table of typed functions, which lib/ imports as `native/NAME`:
//
//   Result<size_t> read(int fd, MutableBytes into, std::optional<int64_t> position);
//
//   constexpr engine::Export kExports[] = {
//       // Returns how many bytes came.
//       engine::function<read>("read(fd, into, position)"),
//   };
//   const engine::Binding kBinding("fs", kExports);
//
// engine/convert.h lists the types. A failed Result is thrown. A member function takes its object
// as the first argument. A `v8::Isolate*` or `runtime::Realm&` parameter takes no argument.
//
// `make declarations` writes lib/native/NAME.d.ts from the table. The types come from the C++, and
// the documentation from the comment above a row, a field or an enumerator. The label of a row or a
// field adds the names that C++ does not keep:
//
//   "post(port, value, transfers?)"         parameters; a caller may leave the last one out
//   "watch(path, onChange(name, renamed))"  the arguments of a runtime::CallbackOf
//   "size(fd) -> [columns, rows]"           the elements of a tuple
//   "compare(left, right): -1 | 0 | 1"      a narrower type than C++ can state; tsc checks that it
//   is

#include <v8-function-callback.h>

#include <atomic>
#include <functional>
#include <map>
#include <span>
#include <string_view>

#include "engine/convert.h"

namespace gyre::engine {

using CallInfo = v8::FunctionCallbackInfo<v8::Value>;

// A row of a table: a function, a number, or a type, which only the declarations have.
struct Export {
  constexpr Export() = default;
  constexpr Export(Label label, v8::FunctionCallback callback, void (*describe)(JsType&),
                   double number = 0)
      : name(label.name()),
        callback(callback),
        describe(describe),
        number(number),
        line(label.line) {}

  bool is_type() const { return describe && !callback; }

  std::string_view name;  // The rest of the label follows it in memory.
  v8::FunctionCallback callback = nullptr;
  void (*describe)(JsType&) = nullptr;  // Null for a number.
  double number = 0;
  int line = 0;
};

// Defining one at namespace scope registers it.
class Binding {
 public:
  Binding(std::string_view name, std::span<const Export> exports,
          const char* file = __builtin_FILE());

  static std::map<std::string_view, const Binding*>& all();
  static Result<v8::Local<v8::Object>> instantiate(v8::Isolate* isolate, std::string_view name);

  std::span<const Export> exports() const { return exports_; }
  const char* file() const { return file_; }

 private:
  std::span<const Export> exports_;
  const char* file_;
};

// Specialised, with get(), for a parameter type that the caller does not pass.
template <class T>
struct Implicit;
template <>
struct Implicit<v8::Isolate*> {
  static v8::Isolate* get(v8::Isolate* isolate) { return isolate; }
};
template <class T>
constexpr bool kImplicit = requires { &Implicit<T>::get; };

// What holds an argument while the function runs.
template <class Parameter>
struct Holder {
  using Type = std::remove_cvref_t<Parameter>;
};
template <class T>
  requires(!std::is_const_v<T>)
struct Holder<T&> {
  using Type = T*;
};
template <>
struct Holder<std::string_view> {
  using Type = std::string;
};

// The parameter types of a function or member function.
template <class... T>
struct Parameters {};
template <class R, class... T>
Parameters<T...> parameters_of(R (*)(T...));
template <class R, class C, class... T>
Parameters<C&, T...> parameters_of(R (C::*)(T...));
template <class R, class C, class... T>
Parameters<C&, T...> parameters_of(R (C::*)(T...) const);

void throw_bad_argument(v8::Isolate* isolate, int index);

// The converted arguments of one call.
template <template <class> class Hold, class... Parameter>
class Arguments {
 public:
  // How many the caller passes.
  static constexpr int kCount = (0 + ... + int{!kImplicit<typename Hold<Parameter>::Type>});

  // Returns false after throwing. Whatever can call a getter goes first, so that no script runs
  // between borrowing bytes or a resource and using them.
  [[gnu::always_inline]] bool convert(const CallInfo& info) {
    constexpr std::index_sequence_for<Parameter...> kSlots;
    return convert_pass<true>(info, kSlots) && convert_pass<false>(info, kSlots);
  }

  decltype(auto) pass_to(auto function) {
    return std::apply(
        [&](auto&... held) -> decltype(auto) {
          return std::invoke(function, pass<Parameter>(*held)...);
        },
        held_);
  }

 private:
  template <bool kScriptPass, size_t... kSlot>
  [[gnu::always_inline]] bool convert_pass(const CallInfo& info, std::index_sequence<kSlot...>) {
    [[maybe_unused]] int next = 0;
    return (convert_one<kScriptPass>(info, next, std::get<kSlot>(held_)) && ...);
  }

  template <bool kScriptPass, class T>
  [[gnu::always_inline]] static bool convert_one(const CallInfo& info, int& next,
                                                 std::optional<T>& held) {
    v8::Isolate* isolate = info.GetIsolate();
    if constexpr (kImplicit<T>) {
      if constexpr (kScriptPass) held = Implicit<T>::get(isolate);
      return *held != nullptr;
    } else {
      const int index = next++;
      if constexpr (kRunsScript<T> == kScriptPass) {
        from_js_into(isolate, info[index], held);
        if (!held) [[unlikely]] {
          throw_bad_argument(isolate, index);
          return false;
        }
      }
      return true;
    }
  }

  template <class To, class Held>
  static decltype(auto) pass(Held& held) {
    if constexpr (std::is_lvalue_reference_v<To> && !std::is_const_v<std::remove_reference_t<To>>) {
      return *held;
    } else {
      return std::move(held);
    }
  }

  template <class T>
  struct Slot : std::optional<T> {
    // NOLINTNEXTLINE(modernize-use-equals-default): with that, the tuple zeroes every byte.
    Slot() {}
  };

  std::tuple<Slot<typename Hold<Parameter>::Type>...> held_;
};

template <class T>
void set_result(const CallInfo& info, T&& result) {
  using Plain = std::decay_t<T>;
  if constexpr (std::same_as<Plain, bool> || std::same_as<Plain, int> ||
                std::same_as<Plain, double>) {
    info.GetReturnValue().Set(result);
  } else if constexpr (std::is_integral_v<Plain>) {
    if (std::in_range<int>(result)) {
      info.GetReturnValue().Set(static_cast<int>(result));
    } else {
      info.GetReturnValue().Set(static_cast<double>(result));
    }
  } else if (Value value; to_js(info.GetIsolate(), std::forward<T>(result)).ToLocal(&value)) {
    info.GetReturnValue().Set(value);
  }
}

template <auto kFunction, class... Parameter>
void call(const CallInfo& info, Parameters<Parameter...>) {
  Arguments<Holder, Parameter...> arguments;
  if (!arguments.convert(info)) return;
  if constexpr (std::is_void_v<decltype(arguments.pass_to(kFunction))>) {
    arguments.pass_to(kFunction);
  } else {
    set_result(info, arguments.pass_to(kFunction));
  }
}

// The export that this thread is inside, so that a watchdog can name it. Null in JavaScript.
[[gnu::tls_model(
    "local-exec")]] inline constinit thread_local std::atomic<v8::FunctionCallback> running_export =
    nullptr;

template <auto kFunction>
void run_export(const CallInfo& info) {
  running_export.store(run_export<kFunction>, std::memory_order_relaxed);
  call<kFunction>(info, decltype(parameters_of(kFunction)){});
  running_export.store(nullptr, std::memory_order_relaxed);
}

template <class Held>
void describe_parameter(JsType& function) {
  if constexpr (!kImplicit<Held>) describe<FromJs, Held>(function.add_part());
}

template <JsType::Form kForm, class Returned, class... Parameter>
[[gnu::cold]] void describe_function(JsType& type) {
  type.form = kForm;
  (describe_parameter<typename Holder<Parameter>::Type>(type), ...);
  describe<ToJs, std::decay_t<Returned>>(type.add_part());
}

// The describe_function() for a function or member function.
template <JsType::Form kForm, class Function, class... Parameter>
constexpr auto describer(Parameters<Parameter...>) {
  return describe_function<kForm, std::invoke_result_t<Function, Parameter...>, Parameter...>;
}
template <auto kFunction, JsType::Form kForm = JsType::Form::kFunction>
constexpr auto kDescriber =
    describer<kForm, decltype(kFunction)>(decltype(parameters_of(kFunction)){});

template <auto kFunction>
constexpr Export function(Label label) {
  return {label, run_export<kFunction>, kDescriber<kFunction>};
}

constexpr Export constant(Label label, auto number) {
  return {label, nullptr, nullptr, static_cast<double>(number)};
}

// Declares T under a name, which every binding then uses for it. An opaque object needs one:
// type<std::shared_ptr<Key>>("Key").
template <class T>
constexpr Export type(Label label) {
  return {label, nullptr, [](JsType& row) {
            row.form = JsType::Form::kName;
            row.id = &kTypeId<T>;
          }};
}

// Declares a name for labels to use: alias("Phase: 'evaluation' | 'source'").
constexpr Export alias(Label label) {
  return {label, nullptr, [](JsType& row) { row.form = JsType::Form::kAlias; }};
}

// Declares an `enum class` as a const enum, with kName as Name. If its values do not count up from
// 0, list them.
template <class Enum, Enum... kListed>
  requires std::is_scoped_enum_v<Enum>
constexpr Export enumeration(Label label) {
  return {label, nullptr, [](JsType& row) {
            row.form = JsType::Form::kEnumeration;
            row.id = &kTypeId<Enum>;
            (describe_enumerator<kListed>(row), ...);
            if constexpr (sizeof...(kListed) == 0) describe_enumerators<Enum>(row);
          }};
}

}  // namespace gyre::engine

// A row for a C constant under its own name.
#define GYRE_CONSTANT(name) ::gyre::engine::constant(#name, name)
