#pragma once

// How the results of file operations reach JavaScript.

#include <uv.h>

#include "engine/convert.h"
#include "io/files/metadata.h"

namespace gyre::bindings {

// A string if `as_text`, else an ArrayBuffer.
struct TextOrBytes {
  ByteBuffer bytes;
  bool as_text;
};

}  // namespace gyre::bindings

namespace gyre::engine {

template <>
struct ToJs<bindings::TextOrBytes> {
  static constexpr auto kType = "string | ArrayBuffer";

  static MaybeValue convert(v8::Isolate* isolate, bindings::TextOrBytes value) {
    return value.as_text ? to_js(isolate, value.bytes.text())
                         : to_js(isolate, std::move(value.bytes));
  }
};

// These two fill the realm's record (see native/fs-record) and give `true`.
template <>
struct ToJs<uv_stat_t> {
  static constexpr auto kType = "InRecord";

  static MaybeValue convert(v8::Isolate* isolate, const uv_stat_t& status);
};
template <>
struct ToJs<io::files::Volume> {
  static constexpr auto kType = "InRecord";

  static MaybeValue convert(v8::Isolate* isolate, const io::files::Volume& volume);
};

}  // namespace gyre::engine
