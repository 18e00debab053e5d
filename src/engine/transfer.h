#pragma once

// The mark on an object that must not move to another thread.

#include <v8-array-buffer.h>
#include <v8-isolate.h>

#include "engine/strings.h"

namespace gyre::engine {

inline v8::Local<v8::Private> untransferable_key(v8::Isolate* isolate) {
  return v8::Private::ForApi(isolate, new_name(isolate, "gyre#untransferable"));
}

inline void forbid_transfer(v8::Isolate* isolate, v8::Local<v8::Object> object) {
  const auto yes = v8::True(isolate);
  std::ignore = object->SetPrivate(isolate->GetCurrentContext(), untransferable_key(isolate), yes);
  // This stops the buffer's own transfer() too.
  if (object->IsArrayBuffer()) object.As<v8::ArrayBuffer>()->SetDetachKey(yes);
}

inline bool is_transfer_forbidden(v8::Isolate* isolate, v8::Local<v8::Object> object) {
  return object->HasPrivate(isolate->GetCurrentContext(), untransferable_key(isolate))
      .FromMaybe(false);
}

}  // namespace gyre::engine
