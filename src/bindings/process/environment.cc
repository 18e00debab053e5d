// process.env: an object whose properties are the environment variables.

#include <v8-template.h>

#include <array>
#include <ctime>

#include "runtime/realm.h"
#include "runtime/threads/variables.h"

namespace gyre::bindings {
namespace {

using engine::Value;
using Name = v8::Local<v8::Name>;
using v8::Intercepted;
template <class T>
using Info = v8::PropertyCallbackInfo<T>;

runtime::Variables& variables(v8::Isolate* isolate) {
  return runtime::Realm::from(isolate)->state<runtime::Variables>();
}

// Frameworks read NODE_ENV on every request, so recent answers are kept, misses included.
class ReadCache {
 public:
  // Empty if there is no such variable.
  const v8::Global<v8::String>& read(v8::Isolate* isolate, v8::Local<v8::String> name) {
    Entry& entry = entries_[static_cast<size_t>(name->GetIdentityHash()) % entries_.size()];
    const uint64_t revision = variables(isolate).revision();
    if (entry.revision == revision && entry.name == name) return entry.value;
    entry.revision = revision;
    entry.name.Reset(isolate, name);
    entry.value.Reset();
    if (const auto value = variables(isolate).get(engine::to_utf8(isolate, name))) {
      if (const auto text = engine::new_string(isolate, *value)) entry.value.Reset(isolate, *text);
    }
    return entry.value;
  }

 private:
  struct Entry {
    uint64_t revision = 0;
    v8::Global<v8::String> name;
    v8::Global<v8::String> value;
  };
  std::array<Entry, 128> entries_;
};

const v8::Global<v8::String>* find(v8::Isolate* isolate, Name name) {
  if (!name->IsString()) return nullptr;
  const auto& value =
      runtime::Realm::from(isolate)->state<ReadCache>().read(isolate, name.As<v8::String>());
  return value.IsEmpty() ? nullptr : &value;
}

void change(v8::Isolate* isolate, const std::string& name,
            const std::optional<std::string>& value) {
  variables(isolate).set(name, value);
  if (name != "TZ" || !variables(isolate).belongs_to_process()) return;
  tzset();
  isolate->DateTimeConfigurationChangeNotification(v8::Isolate::TimeZoneDetection::kRedetect);
}

Intercepted get(Name name, const Info<v8::Value>& info) {
  const v8::Global<v8::String>* value = find(info.GetIsolate(), name);
  if (!value) return Intercepted::kNo;
  info.GetReturnValue().Set(*value);
  return Intercepted::kYes;
}

Intercepted query(Name name, const Info<v8::Integer>& info) {
  if (!find(info.GetIsolate(), name)) return Intercepted::kNo;
  info.GetReturnValue().Set(v8::None);
  return Intercepted::kYes;
}

Intercepted set(Name name, Value value, const Info<void>& info) {
  v8::Isolate* isolate = info.GetIsolate();
  const v8::Local<v8::Context> context = isolate->GetCurrentContext();
  v8::Local<v8::String> key;
  v8::Local<v8::String> text;
  if (name->ToString(context).ToLocal(&key) && value->ToString(context).ToLocal(&text))
    change(isolate, engine::to_utf8(isolate, key), engine::to_utf8(isolate, text));
  return Intercepted::kYes;
}

Intercepted define(Name name, const v8::PropertyDescriptor& property, const Info<void>& info) {
  if (property.has_value() && property.has_writable() && property.writable() &&
      property.has_enumerable() && property.enumerable() && property.has_configurable() &&
      property.configurable()) {
    return set(name, property.value(), info);
  }
  const char* message =
      property.has_get() || property.has_set()
          ? "'process.env' does not accept an accessor(getter/setter) descriptor"
          : "'process.env' only accepts a configurable, writable, and enumerable data descriptor";
  engine::throw_error(info.GetIsolate(),
                      fail_type("ERR_INVALID_OBJECT_DEFINE_PROPERTY", message).error());
  return Intercepted::kYes;
}

Intercepted remove(Name name, const Info<v8::Boolean>& info) {
  if (const auto key = engine::from_js<std::string>(info.GetIsolate(), name))
    change(info.GetIsolate(), *key, std::nullopt);
  info.GetReturnValue().Set(true);
  return Intercepted::kYes;
}

void list(const Info<v8::Array>& info) {
  std::vector<std::string> names = variables(info.GetIsolate()).entries();
  for (std::string& name : names) name.resize(std::min(name.find('='), name.size()));
  if (Value array; engine::to_js(info.GetIsolate(), std::move(names)).ToLocal(&array))
    info.GetReturnValue().Set(array.As<v8::Array>());
}

// V8 asks separately about names that are numbers.
template <auto kNamed, class... Rest>
Intercepted by_index(uint32_t index, Rest... rest) {
  return kNamed(engine::new_name(v8::Isolate::GetCurrent(), std::to_string(index)), rest...);
}

v8::MaybeLocal<v8::Object> create(runtime::Realm& realm) {
  const auto shape = v8::ObjectTemplate::New(realm.isolate());
  shape->SetHandler(
      v8::NamedPropertyHandlerConfiguration(get, set, query, remove, list, define, nullptr));
  shape->SetHandler(v8::IndexedPropertyHandlerConfiguration(
      by_index<get, const Info<v8::Value>&>, by_index<set, Value, const Info<void>&>,
      by_index<query, const Info<v8::Integer>&>, by_index<remove, const Info<v8::Boolean>&>,
      nullptr, by_index<define, const v8::PropertyDescriptor&, const Info<void>&>, nullptr));
  return shape->NewInstance(realm.context());
}

constexpr engine::Export kExports[] = {
    // An object whose properties are the environment variables.
    engine::function<create>("create(): NodeJS.ProcessEnv"),
};
const engine::Binding kBinding("environment", kExports);

}  // namespace
}  // namespace gyre::bindings
