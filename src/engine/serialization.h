#pragma once

// What V8's serialiser asks its embedder. V8 is built without RTTI, so only code that is built the
// same way can derive from its delegates: serialization.cc does, and passes the questions on.

#include <v8-value-serializer.h>

#include <memory>

namespace gyre::engine {

// Each method means what V8's does. One that gives nothing has thrown.
class WriteHost {
 public:
  virtual ~WriteHost() = default;
  virtual void throw_clone_error(v8::Local<v8::String> reason) = 0;
  virtual v8::Maybe<bool> is_host_object(v8::Local<v8::Object> object) = 0;
  virtual v8::Maybe<bool> write_host_object(v8::Local<v8::Object> object) = 0;
  virtual v8::Maybe<uint32_t> shared_buffer_id(v8::Local<v8::SharedArrayBuffer> buffer) = 0;
  virtual v8::Maybe<uint32_t> wasm_module_id(v8::Local<v8::WasmModuleObject> module) = 0;

  // Of the buffer that V8 last asked for.
  size_t capacity = 0;
};

// V8 reports an empty result as data that it cannot read, unless something was thrown.
class ReadHost {
 public:
  virtual ~ReadHost() = default;
  // May run JavaScript.
  virtual v8::MaybeLocal<v8::Object> read_host_object() = 0;
  virtual v8::MaybeLocal<v8::SharedArrayBuffer> shared_buffer(uint32_t) { return {}; }
  virtual v8::MaybeLocal<v8::WasmModuleObject> wasm_module(uint32_t) { return {}; }
};

std::unique_ptr<v8::ValueSerializer::Delegate> delegate_to(WriteHost& host);
std::unique_ptr<v8::ValueDeserializer::Delegate> delegate_to(ReadHost& host);

}  // namespace gyre::engine
