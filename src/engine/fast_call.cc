#include "engine/fast_call.h"

#include <unordered_map>

namespace gyre::engine {
namespace {

auto& fast_forms() {
  // Never destroyed: a worker may load a binding while the process exits.
  static auto& forms = *new std::unordered_map<v8::FunctionCallback, const v8::CFunction*>;
  return forms;
}

}  // namespace

FastCall::FastCall(v8::FunctionCallback ordinary, const void* fast, v8::CTypeInfo result,
                   std::span<const v8::CTypeInfo> parameters)
    : info_(result, parameters.size(), parameters.data(),
            v8::CFunctionInfo::Int64Representation::kNumber),
      function_(fast, &info_) {
  fast_forms().emplace(ordinary, &function_);
}

const v8::CFunction* FastCall::in_place_of(v8::FunctionCallback ordinary) {
  const auto found = fast_forms().find(ordinary);
  return found == fast_forms().end() ? nullptr : found->second;
}

}  // namespace gyre::engine
