#pragma once

#include <v8-exception.h>

#include <utility>

namespace gyre::runtime {

// The TryCatch around each call into JavaScript. V8 takes whatever a TryCatch will get for caught,
// so a debugger could not pause on uncaught exceptions. One that is verbose does not count, and V8
// then gives its exception to the realm's message listener.
class GateCatch final : public v8::TryCatch {
 public:
  explicit GateCatch(v8::Isolate* isolate)
      : TryCatch(isolate), outer_(std::exchange(innermost_, this)) {
    if (exposes_uncaught_) SetVerbose(true);
  }
  GateCatch(const GateCatch&) = delete;
  ~GateCatch() { innermost_ = outer_; }

  // For this thread's calls from now on, and for those that are under way.
  static void expose_uncaught() {
    exposes_uncaught_ = true;
    for (GateCatch* each = innermost_; each; each = each->outer_) each->SetVerbose(true);
  }

 private:
  static inline constinit thread_local GateCatch* innermost_ = nullptr;
  static inline constinit thread_local bool exposes_uncaught_ = false;

  GateCatch* outer_;
};

}  // namespace gyre::runtime
