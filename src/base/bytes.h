#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include "base/check.h"

namespace gyre {

using Bytes = std::span<const uint8_t>;
using MutableBytes = std::span<uint8_t>;

inline Bytes as_bytes(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

inline std::string_view as_text(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// Bytes with a share in whatever owns them. With no owner they are only borrowed.
template <class Byte>
struct Shared {
  std::span<Byte> bytes;
  std::shared_ptr<const void> owner;

  operator std::span<Byte>() const { return bytes; }
};
using SharedBytes = Shared<const uint8_t>;
using SharedMutableBytes = Shared<uint8_t>;

// Growable bytes that are not zeroed first, and that JavaScript can take over without a copy.
class ByteBuffer {
 public:
  ByteBuffer() = default;
  explicit ByteBuffer(Bytes bytes) { append(bytes); }
  ByteBuffer(ByteBuffer&& other) noexcept { swap(other); }
  ByteBuffer& operator=(ByteBuffer other) noexcept {
    swap(other);
    return *this;
  }
  ~ByteBuffer() { std::free(data_); }

  uint8_t* data() { return data_; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Bytes bytes() const { return {data_, size_}; }
  std::string_view text() const { return as_text(bytes()); }

  // Returns room for at least `count` more bytes; commit() then keeps those that were written.
  MutableBytes reserve(size_t count) {
    if (capacity_ - size_ < count) reallocate(std::max(size_ + count, capacity_ * 2));
    return {data_ + size_, capacity_ - size_};
  }
  void commit(size_t count) { size_ += count; }

  void append(Bytes bytes) {
    std::ranges::copy(bytes, reserve(bytes.size()).data());
    commit(bytes.size());
  }
  void append(std::string_view text) { append(as_bytes(text)); }
  void truncate(size_t size) { size_ = std::min(size_, size); }
  void clear() { size_ = 0; }

  // Gives up the bytes, trimmed to their size. The caller passes them to free().
  MutableBytes release() {
    if (size_ > 0 && size_ < capacity_) reallocate(size_);
    capacity_ = 0;
    return {std::exchange(data_, nullptr), std::exchange(size_, 0)};
  }

 private:
  void reallocate(size_t capacity) {
    void* grown = std::realloc(data_, capacity);
    GYRE_CHECK(grown != nullptr);
    data_ = static_cast<uint8_t*>(grown);
    capacity_ = capacity;
  }

  void swap(ByteBuffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  uint8_t* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace gyre
