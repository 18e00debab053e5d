#pragma once

// Optimised code can call a plain C function in place of a binding, with its arguments unboxed.
// That pays only for the smallest functions that take a string, which is slow to open through V8's
// API.
//
//   double count_fast(engine::Value receiver, const engine::FlatText& text);
//   const engine::FastCall kCountFast(engine::run_export<count>, count_fast);
//
// V8 still makes the ordinary call from other code, and for any other kind of string. The fast
// function must not throw, run a script or allocate on V8's heap.

#include <v8-template.h>
#include <v8-version.h>

#include <array>
#include <span>
#include <string_view>

// V8's library exports the constructors of these classes, but comes without their header.
static_assert(V8_MAJOR_VERSION == 14 && V8_MINOR_VERSION == 6, "check these against the new V8");
namespace v8 {

class CTypeInfo {
 public:
  enum class Type : uint8_t { kUint32 = 4, kFloat64 = 8, kV8Value = 10, kSeqOneByteString = 11 };

  Type type;
  uint8_t flags = 0;
};

class V8_EXPORT CFunctionInfo {
 public:
  enum class Int64Representation : uint8_t { kNumber };

  CFunctionInfo(const CTypeInfo& result, unsigned count, const CTypeInfo* parameters,
                Int64Representation representation);

 private:
  [[maybe_unused]] std::array<void*, 8> fields_;  // More room than V8 uses.
};

class V8_EXPORT CFunction {
 public:
  CFunction(const void* code, const CFunctionInfo* signature);

  const void* address;
  const CFunctionInfo* info;
};

}  // namespace v8

namespace gyre::engine {

// A string of Latin-1 characters that lie together in V8's heap.
struct FlatText {
  const char* data;
  uint32_t length;

  std::string_view view() const { return {data, length}; }
};

// Defining one at namespace scope registers it.
class FastCall {
 public:
  template <class Returned, class... Parameter>
  FastCall(v8::FunctionCallback ordinary, Returned (*fast)(Parameter...))
      : FastCall(ordinary, reinterpret_cast<const void*>(fast), type_of<Returned>(),
                 kTypes<Parameter...>) {}
  FastCall(const FastCall&) = delete;

  // Null if the binding has no fast form.
  static const v8::CFunction* in_place_of(v8::FunctionCallback ordinary);

 private:
  FastCall(v8::FunctionCallback ordinary, const void* fast, v8::CTypeInfo result,
           std::span<const v8::CTypeInfo> parameters);

  template <class T>
  static constexpr v8::CTypeInfo type_of() {
    using enum v8::CTypeInfo::Type;
    if constexpr (std::same_as<T, uint32_t>)
      return {kUint32};
    else if constexpr (std::same_as<T, double>)
      return {kFloat64};
    else if constexpr (std::same_as<T, v8::Local<v8::Value>>)
      return {kV8Value};
    else if constexpr (std::same_as<T, const FlatText&>)
      return {kSeqOneByteString};
    else
      static_assert(false, "a fast call cannot pass this type");
  }

  template <class... T>
  static constexpr std::array kTypes{type_of<T>()...};

  v8::CFunctionInfo info_;
  v8::CFunction function_;
};

}  // namespace gyre::engine
