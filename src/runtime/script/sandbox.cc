// An interceptor that answers kNo sends V8 on to the real global object. One that threw must answer
// kYes.

#include "runtime/script/sandbox.h"

#include <v8-exception.h>

#include "engine/convert.h"

namespace gyre::runtime {
namespace {

using engine::Value;
using v8::Intercepted;
using Name = v8::Local<v8::Name>;
template <class T>
using Info = const v8::PropertyCallbackInfo<T>&;

// One intercepted access.
struct Access {
  template <class T>
  explicit Access(Info<T> info)
      : isolate(info.GetIsolate()),
        sandbox(info.Data().template As<v8::Object>()),
        global(info.HolderV2()),
        context(global->GetCreationContext(isolate).FromMaybe(isolate->GetCurrentContext())) {}

  Intercepted pass_on() const {
    return isolate->HasPendingException() ? Intercepted::kYes : Intercepted::kNo;
  }

  bool sandbox_owns(Name name) const {
    return sandbox->HasOwnProperty(context, name).FromMaybe(false);
  }

  bool marked(v8::Local<v8::Object> object, Name name, v8::PropertyAttribute attribute) const {
    return (object->GetRealNamedPropertyAttributes(context, name).FromMaybe(v8::None) &
            attribute) != 0;
  }

  v8::Isolate* isolate;
  v8::Local<v8::Object> sandbox;
  v8::Local<v8::Object> global;
  v8::Local<v8::Context> context;
};

Intercepted get(Name name, Info<v8::Value> info) {
  const Access access(info);
  Value value;
  if (!access.sandbox->GetRealNamedProperty(access.context, name).ToLocal(&value)) {
    return access.pass_on();
  }
  info.GetReturnValue().Set(value == access.sandbox ? access.global.As<v8::Value>() : value);
  return Intercepted::kYes;
}

Intercepted set(Name name, Value value, Info<void> info) {
  const Access access(info);
  // V8 refuses these itself, by throwing or not as the script's mode says.
  if (access.marked(access.global, name, v8::ReadOnly) ||
      access.marked(access.sandbox, name, v8::ReadOnly) || access.isolate->HasPendingException()) {
    return access.pass_on();
  }
  if (access.sandbox->Set(access.context, name, value).IsNothing()) return Intercepted::kYes;
  // A sandbox that takes no new properties leaves them to the real global.
  const bool kept =
      access.sandbox->IsProxy() || access.sandbox->Has(access.context, name).FromMaybe(true);
  return kept ? Intercepted::kYes : Intercepted::kNo;
}

// In strict code V8 calls set() only for a name that this knows, so it answers for a `var` too.
Intercepted query(Name name, Info<v8::Integer> info) {
  const Access access(info);
  v8::Maybe<v8::PropertyAttribute> attributes = v8::Nothing<v8::PropertyAttribute>();
  if (access.sandbox_owns(name)) {
    attributes = access.sandbox->GetPropertyAttributes(access.context, name);
  } else if (!access.isolate->HasPendingException() &&
             access.global->HasRealNamedProperty(access.context, name).FromMaybe(false)) {
    attributes = access.global->GetRealNamedPropertyAttributes(access.context, name);
  }
  if (attributes.IsNothing()) return access.pass_on();
  info.GetReturnValue().Set(attributes.FromJust());
  return Intercepted::kYes;
}

Intercepted describe(Name name, Info<v8::Value> info) {
  const Access access(info);
  Value descriptor;
  if (!access.sandbox->GetOwnPropertyDescriptor(access.context, name).ToLocal(&descriptor) ||
      descriptor->IsUndefined()) {
    return access.pass_on();
  }
  info.GetReturnValue().Set(descriptor);
  return Intercepted::kYes;
}

Intercepted define(Name name, const v8::PropertyDescriptor& descriptor, Info<void> info) {
  const Access access(info);
  if (access.marked(access.global, name, v8::ReadOnly) && !access.sandbox_owns(name))
    return access.pass_on();
  // V8 only reads it.
  auto& readable = const_cast<v8::PropertyDescriptor&>(descriptor);
  const v8::Maybe<bool> defined = access.sandbox->DefineProperty(access.context, name, readable);
  return defined.FromMaybe(true) ? Intercepted::kYes : Intercepted::kNo;
}

Intercepted remove(Name name, Info<v8::Boolean> info) {
  const Access access(info);
  // A `var` cannot be deleted, and only the real global knows that it is one.
  if (access.marked(access.global, name, v8::DontDelete)) return access.pass_on();
  if (access.sandbox->Delete(access.context, name).FromMaybe(false)) return Intercepted::kNo;
  info.GetReturnValue().Set(false);
  return Intercepted::kYes;
}

// V8 asks for indices and names apart, and sorts out the enumerable ones with query().
template <bool kIndices>
void list(Info<v8::Array> info) {
  const Access access(info);
  v8::Local<v8::Array> keys;
  if (!access.sandbox
           ->GetPropertyNames(access.context, v8::KeyCollectionMode::kOwnOnly, v8::ALL_PROPERTIES,
                              v8::IndexFilter::kIncludeIndices)
           .ToLocal(&keys)) {
    return;
  }
  v8::LocalVector<v8::Value> wanted(access.isolate);
  for (uint32_t i = 0; i < keys->Length(); i++) {
    Value key;
    if (!keys->Get(access.context, i).ToLocal(&key)) return;
    if (key->IsNumber() == kIndices) wanted.push_back(key);
  }
  info.GetReturnValue().Set(v8::Array::New(access.isolate, wanted.data(), wanted.size()));
}

// Makes an indexed interceptor of a named one.
template <auto kNamed, class... Rest>
Intercepted by_index(uint32_t index, Rest... rest) {
  return kNamed(engine::new_name(v8::Isolate::GetCurrent(), std::to_string(index)), rest...);
}

}  // namespace

v8::Local<v8::ObjectTemplate> sandboxed_global(v8::Isolate* isolate,
                                               v8::Local<v8::Object> sandbox) {
  // A debugger may read globals for a preview. V8 still stops a getter that would change anything.
  constexpr auto kReadsFreely = v8::PropertyHandlerFlags::kHasNoSideEffect;
  const auto type = v8::FunctionTemplate::New(isolate);
  type->SetClassName(sandbox->GetConstructorName());
  const v8::Local<v8::ObjectTemplate> global = type->InstanceTemplate();
  global->SetHandler(v8::NamedPropertyHandlerConfiguration(
      get, set, query, remove, list<false>, define, describe, sandbox, kReadsFreely));
  global->SetHandler(v8::IndexedPropertyHandlerConfiguration(
      by_index<get, Info<v8::Value>>, by_index<set, Value, Info<void>>,
      by_index<query, Info<v8::Integer>>, by_index<remove, Info<v8::Boolean>>, list<true>,
      by_index<define, const v8::PropertyDescriptor&, Info<void>>,
      by_index<describe, Info<v8::Value>>, sandbox, kReadsFreely));
  return global;
}

}  // namespace gyre::runtime
