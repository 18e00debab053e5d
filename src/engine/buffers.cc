#include "engine/buffers.h"

namespace gyre::engine {
namespace {

std::shared_ptr<v8::BackingStore> backing_store(v8::Local<v8::Value> value) {
  if (value->IsArrayBufferView())
    return value.As<v8::ArrayBufferView>()->Buffer()->GetBackingStore();
  if (value->IsArrayBuffer()) return value.As<v8::ArrayBuffer>()->GetBackingStore();
  return value.As<v8::SharedArrayBuffer>()->GetBackingStore();
}

template <class Buffer>
MutableBytes whole(v8::Local<Buffer> buffer) {
  return {static_cast<uint8_t*>(buffer->Data()), buffer->ByteLength()};
}

}  // namespace

std::optional<MutableBytes> borrow_bytes(v8::Local<v8::Value> value) {
  if (value->IsArrayBufferView()) {
    const auto view = value.As<v8::ArrayBufferView>();
    const size_t size = view->ByteLength();
    if (size == 0) return MutableBytes();
    return MutableBytes(static_cast<uint8_t*>(view->Buffer()->Data()) + view->ByteOffset(), size);
  }
  if (value->IsArrayBuffer()) return whole(value.As<v8::ArrayBuffer>());
  if (value->IsSharedArrayBuffer()) return whole(value.As<v8::SharedArrayBuffer>());
  return std::nullopt;
}

std::optional<SharedMutableBytes> share_mutable_bytes(v8::Local<v8::Value> value) {
  const std::optional<MutableBytes> bytes = borrow_bytes(value);
  if (!bytes) return std::nullopt;
  std::shared_ptr<v8::BackingStore> store = backing_store(value);
  if (store->IsResizableByUserJavaScript() && !store->IsShared()) return std::nullopt;
  return SharedMutableBytes{*bytes, std::move(store)};
}

std::optional<SharedBytes> share_bytes(v8::Local<v8::Value> value) {
  if (auto shared = share_mutable_bytes(value)) {
    return SharedBytes{shared->bytes, std::move(shared->owner)};
  }
  const std::optional<MutableBytes> bytes = borrow_bytes(value);
  if (!bytes) return std::nullopt;
  const auto copy = std::make_shared<ByteBuffer>(*bytes);
  return SharedBytes{copy->bytes(), copy};
}

v8::Local<v8::ArrayBuffer> new_array_buffer(v8::Isolate* isolate, Bytes copied) {
  const auto buffer = v8::ArrayBuffer::New(isolate, copied.size(),
                                           v8::BackingStoreInitializationMode::kUninitialized);
  std::ranges::copy(copied, static_cast<uint8_t*>(buffer->Data()));
  return buffer;
}

v8::Local<v8::ArrayBuffer> new_array_buffer(v8::Isolate* isolate, ByteBuffer adopted) {
  if (adopted.empty()) return v8::ArrayBuffer::New(isolate, 0);
  const MutableBytes bytes = adopted.release();
  const auto free = [](void* data, size_t, void*) { std::free(data); };
  return v8::ArrayBuffer::New(
      isolate, v8::ArrayBuffer::NewBackingStore(bytes.data(), bytes.size(), free, nullptr));
}

}  // namespace gyre::engine
