#include "inspector/context_id.h"

#include "engine/strings.h"
#include "inspector/v8_interface.h"

namespace gyre::inspector {

void reserve_context_id(v8::Local<v8::Context> context) {
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  const v8::Context::Scope entered(context);
  // The inspector would add a function to the console, which no snapshot can hold.
  const v8::Local<v8::Object> global = context->Global();
  const v8::Local<v8::String> name = engine::new_name(isolate, "console");
  const v8::Local<v8::Value> console = global->Get(context, name).ToLocalChecked();
  global->Set(context, name, v8::Undefined(isolate)).Check();
  v8_inspector::V8InspectorClient client;
  v8_inspector::V8Inspector::create(isolate, &client)->contextCreated({context, 1});
  global->Set(context, name, console).Check();
}

}  // namespace gyre::inspector
