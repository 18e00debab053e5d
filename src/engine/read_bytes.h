#pragma once

#include <array>

#include "engine/convert.h"

namespace gyre::engine {

// A parameter for bytes that a function only reads, and only during the call.
//
// V8 keeps a typed array of up to 64 bytes inside its object. To lend such bytes it must first move
// them into an ArrayBuffer, which takes ten times as long as a call. This copies them instead.
class ReadBytes {
 public:
  // NOLINTNEXTLINE(modernize-use-equals-default): with that, std::optional zeroes the copy's room.
  ReadBytes() {}

  Bytes get() const { return {borrowed_ ? borrowed_ : copy_.data(), size_}; }

 private:
  friend FromJs<ReadBytes>;

  const uint8_t* borrowed_ = nullptr;
  size_t size_ = 0;
  std::array<uint8_t, 64> copy_;
};

template <>
inline constexpr bool kBorrowed<ReadBytes> = true;

template <>
struct FromJs<ReadBytes> {
  static constexpr auto kType = "Bytes";

  static std::optional<ReadBytes> convert(v8::Isolate*, Value value) {
    std::optional<ReadBytes> read(std::in_place);
    auto& copy = read->copy_;
    if (value->IsArrayBufferView()) {
      const auto bytes = value.As<v8::ArrayBufferView>()->GetContents({copy.data(), copy.size()});
      if (bytes.data() != copy.data()) read->borrowed_ = bytes.data();
      read->size_ = bytes.size();
    } else if (const auto bytes = borrow_bytes(value)) {
      read->borrowed_ = bytes->data();
      read->size_ = bytes->size();
    } else {
      read.reset();
    }
    return read;
  }
};

}  // namespace gyre::engine
