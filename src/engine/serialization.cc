#include "engine/serialization.h"

#include <v8-isolate.h>

#include <algorithm>
#include <cstdlib>

namespace gyre::engine {
namespace {

class WriteDelegate final : public v8::ValueSerializer::Delegate {
 public:
  explicit WriteDelegate(WriteHost& host) : host_(host) {}

 private:
  void ThrowDataCloneError(v8::Local<v8::String> reason) override {
    host_.throw_clone_error(reason);
  }
  bool HasCustomHostObject(v8::Isolate*) override { return true; }
  v8::Maybe<bool> IsHostObject(v8::Isolate*, v8::Local<v8::Object> object) override {
    return host_.is_host_object(object);
  }
  v8::Maybe<bool> WriteHostObject(v8::Isolate*, v8::Local<v8::Object> object) override {
    return host_.write_host_object(object);
  }
  v8::Maybe<uint32_t> GetSharedArrayBufferId(v8::Isolate*,
                                             v8::Local<v8::SharedArrayBuffer> buffer) override {
    return host_.shared_buffer_id(buffer);
  }
  v8::Maybe<uint32_t> GetWasmModuleTransferId(v8::Isolate*,
                                              v8::Local<v8::WasmModuleObject> module) override {
    return host_.wasm_module_id(module);
  }
  // V8 would start at 64 bytes, and double its way up.
  void* ReallocateBufferMemory(void* old, size_t size, size_t* given) override {
    constexpr size_t kSmallest = 256;
    host_.capacity = *given = std::max(size, kSmallest);
    return std::realloc(old, *given);
  }

  WriteHost& host_;
};

class ReadDelegate final : public v8::ValueDeserializer::Delegate {
 public:
  explicit ReadDelegate(ReadHost& host) : host_(host) {}

 private:
  v8::MaybeLocal<v8::Object> ReadHostObject(v8::Isolate* isolate) override {
    const v8::Isolate::AllowJavascriptExecutionScope allowed(isolate);
    return host_.read_host_object();
  }
  v8::MaybeLocal<v8::SharedArrayBuffer> GetSharedArrayBufferFromId(v8::Isolate*,
                                                                   uint32_t id) override {
    return host_.shared_buffer(id);
  }
  v8::MaybeLocal<v8::WasmModuleObject> GetWasmModuleFromId(v8::Isolate*, uint32_t id) override {
    return host_.wasm_module(id);
  }

  ReadHost& host_;
};

}  // namespace

std::unique_ptr<v8::ValueSerializer::Delegate> delegate_to(WriteHost& host) {
  return std::make_unique<WriteDelegate>(host);
}

std::unique_ptr<v8::ValueDeserializer::Delegate> delegate_to(ReadHost& host) {
  return std::make_unique<ReadDelegate>(host);
}

}  // namespace gyre::engine
