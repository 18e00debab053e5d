#pragma once

#include <v8-object.h>

#include <memory>
#include <typeinfo>

#include "base/result.h"

namespace gyre::engine {

// Makes an opaque object that holds a share in `value` until it is garbage collected. `size` is the
// native memory that collecting it frees, so that V8 collects often enough.
Result<v8::Local<v8::Value>> wrap(v8::Isolate* isolate, std::shared_ptr<void> value,
                                  const std::type_info& type, size_t size);

// Returns what wrap() was given, or null if `object` does not hold a `type`.
const std::shared_ptr<void>* unwrap(v8::Isolate* isolate, v8::Local<v8::Value> object,
                                    const std::type_info& type);

// For an object that unwrap() accepts, whose value has freed its memory early. Otherwise V8 would
// go on starting full collections for memory that is no longer there.
void discount(v8::Isolate* isolate, v8::Local<v8::Value> object);

}  // namespace gyre::engine
