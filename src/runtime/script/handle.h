#pragma once

#include <v8-template.h>

#include "runtime/realm.h"

namespace gyre::runtime {

// An opaque object by which JavaScript holds something of V8's that is not a value, such as a
// module. All that it refers to is on V8's heap, so cycles through it are collected.
template <class T, int kExtraFields = 0>
class Handle {
 public:
  Handle() = default;
  explicit Handle(v8::Local<v8::Object> object) : object_(object) {}

  static Result<Handle> make(Realm& realm, v8::Local<T> held) {
    const auto object =
        GYRE_TRY(engine::checked(type(realm)->InstanceTemplate()->NewInstance(realm.context())));
    object->SetInternalField(0, held);
    return Handle(object);
  }

  static v8::Local<v8::FunctionTemplate> type(Realm& realm) {
    v8::Global<v8::FunctionTemplate>& kept = realm.state<Type>().kept;
    if (kept.IsEmpty()) {
      const auto made = v8::FunctionTemplate::New(realm.isolate());
      made->InstanceTemplate()->SetInternalFieldCount(1 + kExtraFields);
      kept.Reset(realm.isolate(), made);
    }
    return kept.Get(realm.isolate());
  }

  v8::Local<v8::Object> object() const { return object_; }
  v8::Local<T> get() const { return object_->GetInternalField(0).template As<T>(); }
  v8::Local<T> operator->() const { return get(); }

  template <class Field = v8::Value>
  v8::Local<Field> field(int index) const {
    return object_->GetInternalField(1 + index).template As<Field>();
  }
  void set_field(int index, v8::Local<v8::Data> data) const {
    object_->SetInternalField(1 + index, data);
  }

 private:
  struct Type {
    v8::Global<v8::FunctionTemplate> kept;
  };

  v8::Local<v8::Object> object_;
};

}  // namespace gyre::runtime

namespace gyre::engine {

template <class T, int kExtraFields>
struct FromJs<runtime::Handle<T, kExtraFields>> : Opaque<runtime::Handle<T, kExtraFields>> {
  using Handle = runtime::Handle<T, kExtraFields>;

  static std::optional<Handle> convert(v8::Isolate* isolate, Value value) {
    if (!Handle::type(*runtime::Realm::from(isolate))->HasInstance(value)) return std::nullopt;
    return Handle(value.As<v8::Object>());
  }
};

template <class T, int kExtraFields>
struct ToJs<runtime::Handle<T, kExtraFields>> : Opaque<runtime::Handle<T, kExtraFields>> {
  static MaybeValue convert(v8::Isolate*, runtime::Handle<T, kExtraFields> handle) {
    return handle.object();
  }
};

}  // namespace gyre::engine
