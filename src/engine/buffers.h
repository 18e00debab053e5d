#pragma once

#include <v8-array-buffer.h>

#include <optional>

#include "base/bytes.h"
#include "base/result.h"

namespace gyre::engine {

// The bytes of a view, an ArrayBuffer or a SharedArrayBuffer, valid until JavaScript next runs.
std::optional<MutableBytes> borrow_bytes(v8::Local<v8::Value> value);

// The same, valid for as long as the result is held. A resizable buffer could shrink meanwhile, so
// share_bytes() copies one and share_mutable_bytes() refuses it.
std::optional<SharedBytes> share_bytes(v8::Local<v8::Value> value);
std::optional<SharedMutableBytes> share_mutable_bytes(v8::Local<v8::Value> value);

v8::Local<v8::ArrayBuffer> new_array_buffer(v8::Isolate* isolate, Bytes copied);
v8::Local<v8::ArrayBuffer> new_array_buffer(v8::Isolate* isolate, ByteBuffer adopted);

std::shared_ptr<v8::ArrayBuffer::Allocator> buffer_allocator();
// By all threads together.
size_t buffer_bytes_in_use();

}  // namespace gyre::engine
