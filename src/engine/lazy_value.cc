#include "engine/lazy_value.h"

#include <v8-context.h>
#include <v8-isolate.h>

namespace gyre::engine {

// A getter's own data cannot hold a function in a snapshot, so `make` is kept on the target.
bool define_lazy_value(v8::Isolate* isolate, v8::Local<v8::Object> target,
                       v8::Local<v8::String> key, v8::Local<v8::Function> make,
                       std::optional<bool> is_enumerable) {
  const auto attributes = is_enumerable.value_or(true) ? v8::None : v8::DontEnum;
  const v8::Local<v8::Context> context = isolate->GetCurrentContext();
  return target->SetPrivate(context, v8::Private::ForApi(isolate, key), make).FromMaybe(false) &&
         target->SetLazyDataProperty(context, key, read_lazy_value, {}, attributes)
             .FromMaybe(false);
}

void read_lazy_value(v8::Local<v8::Name> key, const v8::PropertyCallbackInfo<v8::Value>& info) {
  v8::Isolate* isolate = info.GetIsolate();
  const v8::Local<v8::Context> context = isolate->GetCurrentContext();
  const v8::Local<v8::Private> maker = v8::Private::ForApi(isolate, key.As<v8::String>());
  v8::Local<v8::Value> make;
  if (!info.HolderV2()->GetPrivate(context, maker).ToLocal(&make) || !make->IsFunction()) return;
  v8::Local<v8::Value> argument = key;
  v8::Local<v8::Value> value;
  if (make.As<v8::Function>()->Call(context, v8::Undefined(isolate), 1, &argument).ToLocal(&value))
    info.GetReturnValue().Set(value);
}

}  // namespace gyre::engine
