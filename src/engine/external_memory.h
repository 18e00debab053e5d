#pragma once

// Memory outside V8's heap that collecting an object would free. V8 is told, so that it collects
// often enough.

#include <v8-isolate.h>

#include <utility>

#include "engine/convert.h"

namespace gyre::engine {

// An amount that counts for as long as this lives.
class ExternalMemory {
 public:
  explicit ExternalMemory(v8::Isolate* isolate) : isolate_(isolate) {}
  ExternalMemory(const ExternalMemory&) = delete;
  ~ExternalMemory() { set(0); }

  size_t size() const { return size_; }
  // An increase may start a collection.
  void set(size_t size) {
    const auto change = static_cast<int64_t>(size - std::exchange(size_, size));
// The package ships no header for this call's successor, ExternalMemoryAccounter.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    if (change != 0) isolate_->AdjustAmountOfExternalAllocatedMemory(change);
#pragma GCC diagnostic pop
  }

 private:
  v8::Isolate* isolate_;
  size_t size_ = 0;
};

// A parameter for a native value that the function makes free its memory, which then no longer
// counts.
template <class T>
struct Emptied {
  T* value;
};

template <class T>
struct FromJs<Emptied<T>> : Opaque<std::shared_ptr<T>> {
  static std::optional<Emptied<T>> convert(v8::Isolate* isolate, Value object) {
    return FromJs<T*>::convert(isolate, object).transform([&](T* value) {
      discount(isolate, object);
      return Emptied<T>{value};
    });
  }
};

}  // namespace gyre::engine
