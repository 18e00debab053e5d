#pragma once

#include <thread>

#include "serve/metrics/server.h"

namespace gyre::serve {

// A metrics server with a loop and a thread of its own, for a process that has no supervisor.
class MetricsThread {
 public:
  static Result<std::unique_ptr<MetricsThread>> start(const io::Address& address,
                                                      const LoopTable& table);

  // From any thread.
  void record(const Stall& stall);

 private:
  MetricsThread() = default;

  std::unique_ptr<io::Loop> loop_;
  std::unique_ptr<MetricsServer> server_;
  std::jthread thread_;
};

}  // namespace gyre::serve
