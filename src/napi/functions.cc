// Calls in both directions: functions, classes, scripts and promises.

#include <v8-function.h>
#include <v8-promise.h>
#include <v8-script.h>
#include <v8-template.h>

#include <memory>
#include <span>

#include "napi/reference.h"

using namespace gyre::napi;

struct napi_callback_info__ {
  const v8::FunctionCallbackInfo<v8::Value>& call;
  void* data;
};

struct napi_deferred__ final : Reference {
  using Reference::Reference;
};

namespace {

// What a function of an addon calls. It lasts as long as the function.
struct Target final : Reference {
  Target(napi_env env, napi_callback callback, void* data)
      : Reference(env, Owner::kSelf, {.data = data}), callback(callback) {}

  napi_callback callback;
};

void call_target(const v8::FunctionCallbackInfo<v8::Value>& call) {
  const auto* target = Reference::behind<Target>(call.Data());
  napi_env env = target->env();
  napi_callback_info__ info{call, target->data()};
  env->status = napi_ok;
  napi_value result = target->callback(env, &info);
  if (!env->exception.IsEmpty()) [[unlikely]] {
    env->rethrow();
  } else if (result) {
    call.GetReturnValue().Set(local(result));
  }
}

Value new_target(napi_env env, napi_callback callback, void* data) {
  return (new Target(env, callback, data))->watch_new_external();
}

// Both are empty if there is no callback.
v8::Local<v8::FunctionTemplate> new_template(napi_env env, napi_callback callback, void* data,
                                             v8::Local<v8::Signature> receiver = {}) {
  if (!callback) return {};
  return v8::FunctionTemplate::New(env->isolate, call_target, new_target(env, callback, data),
                                   receiver);
}

v8::Local<v8::Function> new_function(napi_env env, napi_callback callback, void* data) {
  if (!callback) return {};
  return v8::Function::New(env->context(), call_target, new_target(env, callback, data))
      .FromMaybe(v8::Local<v8::Function>());
}

napi_status name_of(napi_env env, const napi_property_descriptor& property,
                    v8::Local<v8::Name>& name) {
  if (property.utf8name)
    return new_name(env, property.utf8name).ToLocal(&name) ? napi_ok : napi_generic_failure;
  name = local<v8::Name>(property.name);
  return property.name && name->IsName() ? napi_ok : napi_name_expected;
}

napi_status define(napi_env env, v8::Local<v8::Object> object,
                   const napi_property_descriptor& property) {
  v8::Local<v8::Name> name;
  GYRE_NAPI_TRY(name_of(env, property, name));
  const auto define_as = [&](v8::PropertyDescriptor&& descriptor) {
    descriptor.set_enumerable(property.attributes & napi_enumerable);
    descriptor.set_configurable(property.attributes & napi_configurable);
    const bool defined = object->DefineProperty(env->context(), name, descriptor).FromMaybe(false);
    return defined ? napi_ok : napi_invalid_arg;
  };
  if (property.getter || property.setter) {
    return define_as(v8::PropertyDescriptor(new_function(env, property.getter, property.data),
                                            new_function(env, property.setter, property.data)));
  }
  Value value = local(property.value);
  if (property.method) value = new_function(env, property.method, property.data);
  if (value.IsEmpty()) value = v8::Undefined(env->isolate);
  return define_as(v8::PropertyDescriptor(value, (property.attributes & napi_writable) != 0));
}

// Addons count on a method's being called only on an instance, which takes a template.
bool is_instance_method(const napi_property_descriptor& property) {
  return property.method && !property.getter && !property.setter &&
         !(property.attributes & napi_static);
}

napi_status add_method(napi_env env, v8::Local<v8::FunctionTemplate> type,
                       const napi_property_descriptor& property) {
  v8::Local<v8::Name> name;
  GYRE_NAPI_TRY(name_of(env, property, name));
  const int attributes = (property.attributes & napi_writable ? 0 : v8::ReadOnly) |
                         (property.attributes & napi_enumerable ? 0 : v8::DontEnum) |
                         (property.attributes & napi_configurable ? 0 : v8::DontDelete);
  type->PrototypeTemplate()->Set(
      name,
      new_template(env, property.method, property.data, v8::Signature::New(env->isolate, type)),
      static_cast<v8::PropertyAttribute>(attributes));
  return napi_ok;
}

bool is_function(napi_value value) { return value && local(value)->IsFunction(); }

napi_status conclude(napi_env env, napi_deferred deferred, napi_value value,
                     decltype(&v8::Promise::Resolver::Resolve) settle) {
  return catching(env, deferred && value, [&] {
    const std::unique_ptr<napi_deferred__> owned(deferred);
    const auto resolver = owned->value().As<v8::Promise::Resolver>();
    return succeeded((*resolver->*settle)(env->context(), local(value)));
  });
}

}  // namespace

napi_status napi_create_function(napi_env env, const char* name, size_t length,
                                 napi_callback callback, void* data, napi_value* result) {
  return catching(env, callback && result, [&] {
    GYRE_NAPI_TRY(put(result, new_function(env, callback, data)));
    if (v8::Local<v8::String> text; name && new_name(env, name, length).ToLocal(&text))
      local<v8::Function>(*result)->SetName(text);
    return napi_ok;
  });
}

napi_status napi_define_properties(napi_env env, napi_value target, size_t count,
                                   const napi_property_descriptor* properties) {
  return catching(env, target && (count == 0 || properties), [&] {
    v8::Local<v8::Object> object;
    if (!local(target)->ToObject(env->context()).ToLocal(&object)) return napi_object_expected;
    for (const auto& property : std::span(properties, count))
      GYRE_NAPI_TRY(define(env, object, property));
    return napi_ok;
  });
}

napi_status napi_define_class(napi_env env, const char* name, size_t length,
                              napi_callback constructor, void* data, size_t count,
                              const napi_property_descriptor* properties, napi_value* result) {
  return catching(env, name && constructor && result && (count == 0 || properties), [&] {
    v8::Local<v8::String> class_name;
    if (!new_name(env, name, length).ToLocal(&class_name)) return napi_generic_failure;
    const auto type = new_template(env, constructor, data);
    type->SetClassName(class_name);
    for (const auto& property : std::span(properties, count)) {
      if (is_instance_method(property)) GYRE_NAPI_TRY(add_method(env, type, property));
    }
    napi_value prototype = nullptr;
    GYRE_NAPI_TRY(put(result, type->GetFunction(env->context())));
    GYRE_NAPI_TRY(napi_get_named_property(env, *result, "prototype", &prototype));
    for (const auto& property : std::span(properties, count)) {
      napi_value holder = property.attributes & napi_static ? *result : prototype;
      if (!is_instance_method(property))
        GYRE_NAPI_TRY(define(env, local<v8::Object>(holder), property));
    }
    return napi_ok;
  });
}

napi_status napi_get_cb_info(napi_env env, napi_callback_info info, size_t* count,
                             napi_value* arguments, napi_value* receiver, void** data) {
  return plain(env, info && (count || !arguments), [&] {
    // V8 gives undefined past the last argument.
    for (size_t i = 0; arguments && i < *count; i++) arguments[i] = handle(info->call[i]);
    put(count, info->call.Length());
    put(receiver, info->call.This());
    return put(data, info->data);
  });
}

napi_status napi_get_new_target(napi_env env, napi_callback_info info, napi_value* result) {
  return plain(env, info && result, [&] {
    return put(result, info->call.IsConstructCall() ? handle(info->call.NewTarget()) : nullptr);
  });
}

napi_status napi_call_function(napi_env env, napi_value receiver, napi_value function, size_t count,
                               const napi_value* arguments, napi_value* result) {
  return catching(env, receiver && is_function(function) && (count == 0 || arguments), [&] {
    return put(result,
               local<v8::Function>(function)->Call(env->isolate, env->context(), local(receiver),
                                                   count, locals(arguments)));
  });
}

napi_status napi_new_instance(napi_env env, napi_value constructor, size_t count,
                              const napi_value* arguments, napi_value* result) {
  return catching(env, is_function(constructor) && result && (count == 0 || arguments), [&] {
    return put(
        result,
        local<v8::Function>(constructor)->NewInstance(env->context(), count, locals(arguments)));
  });
}

napi_status napi_run_script(napi_env env, napi_value source, napi_value* result) {
  return catching(env, source && result, [&] {
    if (!local(source)->IsString()) return napi_string_expected;
    v8::Local<v8::Script> script;
    if (!v8::Script::Compile(env->context(), local<v8::String>(source)).ToLocal(&script))
      return napi_generic_failure;
    return put(result, script->Run(env->context()));
  });
}

napi_status napi_create_promise(napi_env env, napi_deferred* deferred, napi_value* promise) {
  return catching(env, deferred && promise, [&] {
    v8::Local<v8::Promise::Resolver> resolver;
    if (!v8::Promise::Resolver::New(env->context()).ToLocal(&resolver)) return napi_generic_failure;
    *deferred = new napi_deferred__(env, Reference::Owner::kSelf);
    (*deferred)->watch(resolver, 1);
    return put(promise, resolver->GetPromise());
  });
}

napi_status napi_resolve_deferred(napi_env env, napi_deferred deferred, napi_value value) {
  return conclude(env, deferred, value, &v8::Promise::Resolver::Resolve);
}

napi_status napi_reject_deferred(napi_env env, napi_deferred deferred, napi_value reason) {
  return conclude(env, deferred, reason, &v8::Promise::Resolver::Reject);
}

napi_status napi_is_promise(napi_env env, napi_value value, bool* result) {
  return test(env, value, &v8::Value::IsPromise, result);
}
