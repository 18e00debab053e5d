#pragma once

#include <thread>

#include "serve/metrics/server.h"

namespace gyre::serve {

// A monitor and its port, with a loop and a thread of their own, for a process that has no
// supervisor.
class MetricsThread {
 public:
  // `ask` is called on that thread, with a question for the loop.
  static Result<std::unique_ptr<MetricsThread>> start(const io::Address& address,
                                                      const LoopTable& table,
                                                      std::function<void(std::string)> ask);

  // From any thread.
  void record(const Stall& stall);
  void tell(std::string_view news);

 private:
  MetricsThread() = default;

  std::unique_ptr<io::Loop> loop_;
  std::unique_ptr<Monitor> monitor_;
  std::unique_ptr<RequestServer> server_;
  std::jthread thread_;
};

}  // namespace gyre::serve
