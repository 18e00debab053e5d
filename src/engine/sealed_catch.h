#pragma once

#include <v8-exception.h>
#include <v8-isolate.h>

namespace gyre::engine {

// A TryCatch for a place that no exception leaves, such as a callback whose exceptions V8 drops. A
// termination would be dropped with the rest, and the script would run on, so this asks for it
// again.
class SealedCatch final : public v8::TryCatch {
 public:
  explicit SealedCatch(v8::Isolate* isolate) : TryCatch(isolate), isolate_(isolate) {}
  SealedCatch(const SealedCatch&) = delete;
  ~SealedCatch() {
    if (HasTerminated()) isolate_->TerminateExecution();
  }

 private:
  v8::Isolate* isolate_;
};

}  // namespace gyre::engine
