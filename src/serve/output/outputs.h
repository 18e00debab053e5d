#pragma once

#include "serve/output/relay.h"
#include "serve/supervisor/controls.h"

namespace gyre::serve {

// The supervisor's standard output and error, shared among its loops. While this exists, the
// supervisor's own reports go through the relay too.
class SharedOutputs {
 public:
  static Result<std::unique_ptr<SharedOutputs>> start(const Settings& settings);
  ~SharedOutputs();

  // For a process that is about to start. It must end before this does.
  Result<std::unique_ptr<LoopOutput>> open();

 private:
  SharedOutputs() = default;

  // Null where none is needed. They are the same if both descriptors lead to the same place.
  std::shared_ptr<Relay> output_;
  std::shared_ptr<Relay> errors_;
  Fd real_errors_;
};

}  // namespace gyre::serve
