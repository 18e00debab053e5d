// What V8 knows a value to be, whatever its prototype says.

#include "engine/binding.h"

namespace gyre {
namespace {

// One of kind_names().
struct KindName {
  std::string_view text;
};
std::vector<KindName> kind_names();

}  // namespace

template <>
struct engine::ToJs<KindName> {
  static MaybeValue convert(v8::Isolate* isolate, KindName name) {
    return to_js(isolate, name.text);
  }

  static void describe(JsType& type) {
    static std::string literals;
    literals.clear();
    for (const KindName name : kind_names())
      literals.append(literals.empty() ? "'" : " | '").append(name.text) += '\'';
    type.form = JsType::Form::kText;
    type.text = literals.c_str();
  }
};

namespace {

using engine::Value;
using V = v8::Value;

template <auto... kChecks>
constexpr engine::Export any_of(engine::Label label) {
  return {label,
          [](const engine::CallInfo& info) {
            info.GetReturnValue().Set((std::invoke(kChecks, *info[0]) || ...));
          },
          engine::describe_function<engine::JsType::Form::kFunction, bool, Value>};
}

struct Kind {
  std::string_view name;
  bool (V::*check)() const;
};

// The first that fits counts. What fits none is an "Object".
constexpr Kind kKinds[] = {
    {"Proxy", &V::IsProxy},
    {"Array", &V::IsArray},
    {"Function", &V::IsFunction},
    {"TypedArray", &V::IsTypedArray},
    {"Map", &V::IsMap},
    {"Set", &V::IsSet},
    {"Date", &V::IsDate},
    {"Error", &V::IsNativeError},
    {"RegExp", &V::IsRegExp},
    {"Promise", &V::IsPromise},
    {"ArrayBuffer", &V::IsArrayBuffer},
    {"SharedArrayBuffer", &V::IsSharedArrayBuffer},
    {"DataView", &V::IsDataView},
    {"WeakMap", &V::IsWeakMap},
    {"WeakSet", &V::IsWeakSet},
    {"MapIterator", &V::IsMapIterator},
    {"SetIterator", &V::IsSetIterator},
    {"Arguments", &V::IsArgumentsObject},
    {"Module", &V::IsModuleNamespaceObject},
    {"External", &V::IsExternal},
    {"Number", &V::IsNumberObject},
    {"String", &V::IsStringObject},
    {"Boolean", &V::IsBooleanObject},
    {"BigInt", &V::IsBigIntObject},
    {"Symbol", &V::IsSymbolObject},
};

int kind_of(Value value) {
  const auto fits = [&](const Kind& kind) { return std::invoke(kind.check, *value); };
  return static_cast<int>(std::ranges::find_if(kKinds, fits) - kKinds);
}

std::vector<KindName> kind_names() {
  std::vector<KindName> names;
  for (const Kind& kind : kKinds) names.push_back({kind.name});
  names.push_back({"Object"});
  return names;
}

constexpr engine::Export kExports[] = {
    engine::type<KindName>("Kind"),
    engine::function<kind_names>("kindNames()"),
    // An index into kindNames().
    engine::function<kind_of>("kindOf(value)"),
    any_of<&V::IsArgumentsObject>("isArgumentsObject(value): value is IArguments"),
    any_of<&V::IsArrayBuffer>("isArrayBuffer(value): value is ArrayBuffer"),
    any_of<&V::IsAsyncFunction>("isAsyncFunction(value)"),
    any_of<&V::IsBigIntObject>("isBigIntObject(value)"),
    any_of<&V::IsBooleanObject>("isBooleanObject(value)"),
    any_of<&V::IsDate>("isDate(value): value is Date"),
    any_of<&V::IsExternal>("isExternal(value)"),
    any_of<&V::IsGeneratorFunction>("isGeneratorFunction(value)"),
    any_of<&V::IsGeneratorObject>("isGeneratorObject(value): value is Generator"),
    any_of<&V::IsMap>("isMap(value): value is Map<unknown, unknown>"),
    any_of<&V::IsMapIterator>("isMapIterator(value)"),
    any_of<&V::IsModuleNamespaceObject>("isModuleNamespaceObject(value)"),
    any_of<&V::IsNativeError>("isNativeError(value): value is Error"),
    any_of<&V::IsNumberObject>("isNumberObject(value)"),
    any_of<&V::IsPromise>("isPromise(value): value is Promise<unknown>"),
    any_of<&V::IsProxy>("isProxy(value)"),
    any_of<&V::IsRegExp>("isRegExp(value): value is RegExp"),
    any_of<&V::IsSet>("isSet(value): value is Set<unknown>"),
    any_of<&V::IsSetIterator>("isSetIterator(value)"),
    any_of<&V::IsSharedArrayBuffer>("isSharedArrayBuffer(value): value is SharedArrayBuffer"),
    any_of<&V::IsStringObject>("isStringObject(value)"),
    any_of<&V::IsSymbolObject>("isSymbolObject(value)"),
    any_of<&V::IsWeakMap>("isWeakMap(value): value is WeakMap<WeakKey, unknown>"),
    any_of<&V::IsWeakSet>("isWeakSet(value): value is WeakSet<WeakKey>"),
    any_of<&V::IsArrayBuffer, &V::IsSharedArrayBuffer>(
        "isAnyArrayBuffer(value): value is ArrayBufferLike"),
    any_of<&V::IsNumberObject, &V::IsStringObject, &V::IsBooleanObject, &V::IsBigIntObject,
           &V::IsSymbolObject>("isBoxedPrimitive(value)"),
};
const engine::Binding kBinding("types", kExports);

}  // namespace
}  // namespace gyre
