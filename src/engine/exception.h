#pragma once

#include <v8-local-handle.h>
#include <v8-message.h>
#include <v8-value.h>

#include <string>

#include "base/result.h"

namespace gyre::engine {

v8::Local<v8::Value> to_exception(v8::Isolate* isolate, const Error& error);
void throw_error(v8::Isolate* isolate, const Error& error);

// Stands for the exception that JavaScript has just thrown.
inline Failure thrown() { return Failure(Error{.type = Error::Type::kThrown}); }

// Turns V8's way of saying that JavaScript threw into gyre's.
template <class T>
Result<v8::Local<T>> checked(v8::MaybeLocal<T> maybe) {
  if (maybe.IsEmpty()) return thrown();
  return maybe.ToLocalChecked();
}

template <class T>
Result<T> checked(v8::Maybe<T> maybe) {
  if (maybe.IsNothing()) return thrown();
  return maybe.FromJust();
}

// Three lines: the file and line number, the source, and carets under the place. Empty if unknown.
std::string source_excerpt(v8::Isolate* isolate, v8::Local<v8::Message> message);

}  // namespace gyre::engine
