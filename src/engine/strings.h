#pragma once

#include <v8-primitive.h>

#include <string>
#include <string_view>

#include "base/bytes.h"
#include "base/result.h"

namespace gyre::engine {

Failure string_too_long();

// Both fail when the string would be longer than V8 allows.
Result<v8::Local<v8::String>> new_string(v8::Isolate* isolate, std::string_view utf8);
Result<v8::Local<v8::String>> new_latin1_string(v8::Isolate* isolate, Bytes latin1);
// For a short property name.
v8::Local<v8::String> new_name(v8::Isolate* isolate, std::string_view utf8);

// A lone surrogate becomes U+FFFD.
std::string to_utf8(v8::Isolate* isolate, v8::Local<v8::String> string);
void append_utf8(v8::Isolate* isolate, v8::Local<v8::String> string, ByteBuffer& to);
// Keeps the low byte of each code unit.
void append_latin1(v8::Isolate* isolate, v8::Local<v8::String> string, ByteBuffer& to);

}  // namespace gyre::engine
