#pragma once

#include <v8-primitive.h>

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "base/bytes.h"

namespace gyre::engine {

// The JavaScript half of gyre, as it is stored in the executable: every module of lib/ with its
// code cache, and a snapshot of a heap in which the core ones have run. It borrows all of its
// bytes.
class Image {
 public:
  // V8 reads the source in place, from the snapshot too, so no isolate has a copy.
  class Module final : public v8::String::ExternalOneByteStringResource {
   public:
    const char* data() const override { return source.data(); }
    size_t length() const override { return source.size(); }
    void Dispose() override {}

    std::string_view source;
    Bytes code_cache;
  };
  using Modules = std::map<std::string_view, Module>;

  Image() = default;
  // Reads what serialize() wrote.
  explicit Image(Bytes serialized);
  Image(const Image&) = delete;
  ByteBuffer serialize() const;

  Modules& modules() { return modules_; }
  const Modules& modules() const { return modules_; }
  Bytes snapshot() const { return snapshot_; }
  void set_snapshot(Bytes snapshot) { snapshot_ = snapshot; }

  // Lists the native addresses that the snapshot may refer to. Call it once all modules are in.
  void link();
  const intptr_t* external_references() const { return external_references_.data(); }

 private:
  Bytes snapshot_;
  Modules modules_;
  std::vector<intptr_t> external_references_;
};

}  // namespace gyre::engine
