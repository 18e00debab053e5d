#pragma once

// What a C++ type is to JavaScript. src/build/declare writes lib/native from these descriptions;
// gyre itself never makes one.
//
// A specialisation of FromJs or ToJs describes itself in one of two ways:
//
//   static constexpr auto kType = "string | Bytes";  // In TypeScript.
//   static void describe(JsType& type);              // If it is made of other types.

#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace gyre::engine {

// The text of a row in a table, and where it stands, so that the comment above it can be found.
// engine/binding.h says what may follow the name.
struct Label {
  constexpr Label() = default;
  constexpr Label(const char* text, const char* file = __builtin_FILE(),
                  int line = __builtin_LINE())
      : text(text), file(file), line(line) {}

  constexpr std::string_view name() const {
    const std::string_view whole = text;
    return whole.substr(0, whole.find_first_of("([:?"));
  }

  const char* text = "";
  const char* file = "";
  int line = 0;
};

struct JsType {
  enum class Form : uint8_t {
    kUndescribed,
    kText,    // `text` is TypeScript.
    kOpaque,  // An object that only native code can look into.
    // These are made of `parts`.
    kOptional,
    kUnion,
    kArray,
    kTuple,
    kRecord,    // Each part has a `label`.
    kCallback,  // Its arguments.
    kFunction,  // Its parameters, and then its result.
    kPooled,    // The same, for the form that takes a callback or returns a promise.
    // These are rows that define a type.
    kName,         // For the C++ type `id`.
    kAlias,        // The label says it all.
    kEnumeration,  // Each part has a `value`, and the enumerator within its `text`.
  };

  JsType();
  JsType(JsType&&) noexcept;
  ~JsType();

  JsType& add_part();

  Form form = Form::kUndescribed;
  bool from_js = false;
  const void* id = nullptr;  // &kTypeId<T>.
  const char* text = "";
  int64_t value = 0;
  Label label;
  std::vector<JsType> parts;
};

template <class T>
inline constexpr char kTypeId = 0;

// convert() returns nothing if the value does not fit, or if a getter threw.
template <class T>
struct FromJs;
// convert() returns an empty handle after throwing.
template <class T>
struct ToJs;

template <template <class> class Way>
constexpr bool kIsFromJs = false;
template <>
inline constexpr bool kIsFromJs<FromJs> = true;

// `Way` is FromJs or ToJs.
template <template <class> class Way, class T>
[[gnu::cold, gnu::noinline]] void describe(JsType& type) {
  type.id = &kTypeId<T>;
  type.from_js = kIsFromJs<Way>;
  if constexpr (std::is_void_v<T>) {
    type.form = JsType::Form::kText;
    type.text = "void";
  } else if constexpr (requires { Way<T>::kType; }) {
    type.form = JsType::Form::kText;
    type.text = Way<T>::kType;
  } else if constexpr (requires { Way<T>::describe(type); }) {
    Way<T>::describe(type);
  }
}

// Bases for a specialisation: it is a `kForm` of these parts, or it looks like another type.
template <template <class> class Way, JsType::Form kForm, class... Part>
struct MadeOf {
  static void describe(JsType& type) {
    type.form = kForm;
    (engine::describe<Way, std::decay_t<Part>>(type.add_part()), ...);
  }
};
template <template <class> class Way, class T>
struct Like {
  static void describe(JsType& type) { engine::describe<Way, T>(type); }
};

// A base for a specialisation whose object is opaque. A row `type<T>` gives it its name.
template <class T>
struct Opaque {
  static void describe(JsType& type) {
    type.form = JsType::Form::kOpaque;
    type.id = &kTypeId<T>;
  }
};

// C++23 has no other way to learn an enumerator's name. The text ends "= space::Enum::kName]", or,
// if the value has no name, "= (space::Enum)7]".
template <auto kValue>
constexpr const char* enumerator_text() {
  return __PRETTY_FUNCTION__;
}

template <auto kValue>
void describe_enumerator(JsType& type) {
  JsType& part = type.add_part();
  part.text = enumerator_text<kValue>();
  part.value = std::to_underlying(kValue);
}

// From `kNumber` up to the first number that has no name.
template <class Enum, int kNumber = 0>
void describe_enumerators(JsType& type) {
  constexpr auto kValue = static_cast<Enum>(kNumber);
  if constexpr (!std::string_view(enumerator_text<kValue>()).contains("= (")) {
    describe_enumerator<kValue>(type);
    describe_enumerators<Enum, kNumber + 1>(type);
  }
}

}  // namespace gyre::engine
