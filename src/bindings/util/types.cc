// What V8 knows a value to be, whatever its prototype says.

#include "engine/binding.h"

namespace gyre::bindings {
namespace {

using engine::Value;
using V = v8::Value;

template <auto... kChecks>
constexpr engine::Export any_of(std::string_view name) {
  return {name, [](const engine::CallInfo& info) {
            info.GetReturnValue().Set((std::invoke(kChecks, *info[0]) || ...));
          }};
}

// The position of the first check that passes, or their count.
template <auto... kChecks>
int first_match(Value value) {
  int position = 0;
  static_cast<void>(((std::invoke(kChecks, *value) || (position++, false)) || ...));
  return position;
}

// In the order of KINDS in lib/core/util/kind.ts.
constexpr auto kKindOf =
    first_match<&V::IsProxy, &V::IsArray, &V::IsFunction, &V::IsTypedArray, &V::IsMap, &V::IsSet,
                &V::IsDate, &V::IsNativeError, &V::IsRegExp, &V::IsPromise, &V::IsArrayBuffer,
                &V::IsSharedArrayBuffer, &V::IsDataView, &V::IsWeakMap, &V::IsWeakSet,
                &V::IsMapIterator, &V::IsSetIterator, &V::IsArgumentsObject,
                &V::IsModuleNamespaceObject, &V::IsExternal, &V::IsNumberObject, &V::IsStringObject,
                &V::IsBooleanObject, &V::IsBigIntObject, &V::IsSymbolObject>;

constexpr engine::Export kExports[] = {
    engine::function<kKindOf>("kindOf"),
    any_of<&V::IsArgumentsObject>("isArgumentsObject"),
    any_of<&V::IsArrayBuffer>("isArrayBuffer"),
    any_of<&V::IsAsyncFunction>("isAsyncFunction"),
    any_of<&V::IsBigIntObject>("isBigIntObject"),
    any_of<&V::IsBooleanObject>("isBooleanObject"),
    any_of<&V::IsDate>("isDate"),
    any_of<&V::IsExternal>("isExternal"),
    any_of<&V::IsGeneratorFunction>("isGeneratorFunction"),
    any_of<&V::IsGeneratorObject>("isGeneratorObject"),
    any_of<&V::IsMap>("isMap"),
    any_of<&V::IsMapIterator>("isMapIterator"),
    any_of<&V::IsModuleNamespaceObject>("isModuleNamespaceObject"),
    any_of<&V::IsNativeError>("isNativeError"),
    any_of<&V::IsNumberObject>("isNumberObject"),
    any_of<&V::IsPromise>("isPromise"),
    any_of<&V::IsProxy>("isProxy"),
    any_of<&V::IsRegExp>("isRegExp"),
    any_of<&V::IsSet>("isSet"),
    any_of<&V::IsSetIterator>("isSetIterator"),
    any_of<&V::IsSharedArrayBuffer>("isSharedArrayBuffer"),
    any_of<&V::IsStringObject>("isStringObject"),
    any_of<&V::IsSymbolObject>("isSymbolObject"),
    any_of<&V::IsWeakMap>("isWeakMap"),
    any_of<&V::IsWeakSet>("isWeakSet"),
    any_of<&V::IsArrayBuffer, &V::IsSharedArrayBuffer>("isAnyArrayBuffer"),
    any_of<&V::IsNumberObject, &V::IsStringObject, &V::IsBooleanObject, &V::IsBigIntObject,
           &V::IsSymbolObject>("isBoxedPrimitive"),
};
const engine::Binding kBinding("types", kExports);

}  // namespace
}  // namespace gyre::bindings
