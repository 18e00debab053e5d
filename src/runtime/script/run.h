#pragma once

#include <v8-exception.h>

#include <functional>

#include "runtime/realm.h"

namespace gyre::runtime {

struct RunOptions {
  std::optional<uint32_t> timeout_ms;
  bool break_on_sigint = false;
  bool show_source = false;
};

// Calls `body` in `context`, and then runs the microtasks that the context keeps for itself.
Result<engine::Value> run_in(Realm& realm, v8::Local<v8::Context> context, RunOptions options,
                             const std::function<engine::MaybeValue()>& body);

// Throws what was caught again, with the offending line of source at the top of its stack.
Failure rethrow_with_source(v8::Isolate* isolate, v8::TryCatch& caught);

}  // namespace gyre::runtime

template <>
inline constexpr auto gyre::engine::kFields<gyre::runtime::RunOptions> = std::tuple{
    field("timeout", &runtime::RunOptions::timeout_ms),
    field("breakOnSigint", &runtime::RunOptions::break_on_sigint),
    // Whether an error's stack gets the line that threw it. A syntax error's always does.
    field("displayErrors", &runtime::RunOptions::show_source)};
