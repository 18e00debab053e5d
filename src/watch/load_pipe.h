#pragma once

#include <functional>

#include "base/fd.h"
#include "base/result.h"
#include "io/poller.h"
#include "modules/load_report.h"

namespace gyre::watch {

// Receives what processes say they have loaded. It does not keep the loop running.
class LoadPipe final : private io::Watcher {
 public:
  using Listener = std::function<void(const modules::LoadReport&)>;

  LoadPipe(io::Poller& poller, Listener listener)
      : Watcher(poller), listener_(std::move(listener)) {}
  ~LoadPipe() override { watch(reader_.get(), 0); }

  Result<void> open();
  // For modules::kWatcherVariable in their environment.
  std::string address() const { return modules::watcher_address(reader_.get()); }

 private:
  void on_ready(uint32_t events) override;

  Listener listener_;
  Fd reader_;
  Fd writer_;  // Never used. With no writer, the pipe would always be ready.
  std::string received_;
};

}  // namespace gyre::watch
