#include "engine/buffers.h"

#include <array>
#include <atomic>
#include <cstdlib>

namespace gyre::engine {
namespace {

std::atomic<size_t> bytes_in_use = 0;

void* counted(void* data, size_t size) {
  if (data) bytes_in_use += size;
  return data;
}

void free_counted(void* data, size_t size, void* = nullptr) {
  bytes_in_use -= size;
  std::free(data);
}

class CountingAllocator final : public v8::ArrayBuffer::Allocator {
 public:
  void* Allocate(size_t size) override { return counted(std::calloc(size, 1), size); }
  void* AllocateUninitialized(size_t size) override { return counted(std::malloc(size), size); }
  void Free(void* data, size_t size) override { free_counted(data, size); }
};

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
    // One call in place of four, but it copies a small array that V8 keeps inside the object.
    std::array<uint8_t, 64> copy;
    const v8::MemorySpan<uint8_t> contents = view->GetContents({copy.data(), copy.size()});
    const size_t size = contents.size();
    if (size == 0) return MutableBytes();
    if (contents.data() != copy.data()) return MutableBytes(contents.data(), size);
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
  // Less is copied. Much of it comes from the thread pool, whose heaps would otherwise grow until
  // the next collection, with a system call for each result.
  constexpr size_t kWorthAdopting = 32 * 1024;
  if (adopted.size() < kWorthAdopting) return new_array_buffer(isolate, adopted.bytes());
  const MutableBytes bytes = adopted.release();
  return v8::ArrayBuffer::New(
      isolate, v8::ArrayBuffer::NewBackingStore(counted(bytes.data(), bytes.size()), bytes.size(),
                                                free_counted, nullptr));
}

std::shared_ptr<v8::ArrayBuffer::Allocator> buffer_allocator() {
  // Shared, because a buffer that went to another thread outlives the isolate that made it.
  static const auto allocator = std::make_shared<CountingAllocator>();
  return allocator;
}

size_t buffer_bytes_in_use() { return bytes_in_use; }

}  // namespace gyre::engine
