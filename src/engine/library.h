#pragma once

#include <v8-function.h>

#include <string_view>
#include <vector>

#include "base/result.h"

namespace gyre::engine {

// Compiles a module of the isolate's image, such as "node/fs", to a function of
// the parameters of ModuleFunction in bindings/library.cc. It uses the code cache if there is one.
Result<v8::Local<v8::Function>> compile_library_module(v8::Isolate* isolate, std::string_view id,
                                                       bool eagerly = false);

// The globals of which each module sees the original, whatever a script replaces.
std::vector<std::string_view> library_intrinsics();

}  // namespace gyre::engine
