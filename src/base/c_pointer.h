#pragma once

#include <memory>

namespace gyre {

template <auto kFree>
struct FreeWith {
  void operator()(auto* pointer) const { kFree(pointer); }
};

// Owns an object of a C library: CPointer<SSL, SSL_free>.
template <class T, auto kFree>
using CPointer = std::unique_ptr<T, FreeWith<kFree>>;

}  // namespace gyre
