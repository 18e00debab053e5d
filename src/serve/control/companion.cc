#include "serve/metrics/server.h"
#include "serve/supervisor/controls.h"

namespace gyre::serve {
namespace {

class Metrics final : public Companion {
 public:
  explicit Metrics(std::unique_ptr<MetricsServer> server) : server_(std::move(server)) {}

  Result<std::unique_ptr<LoopOutput>> open_output(int) override {
    return std::make_unique<LoopOutput>();
  }
  void on_stall(const Stall& stall) override {
    if (server_) server_->record(stall);
  }
  void on_end(int pid) override {
    if (server_) server_->end_stalls(pid);
  }

 private:
  std::unique_ptr<MetricsServer> server_;
};

}  // namespace

Result<std::unique_ptr<Companion>> make_companion(const Settings& settings, io::Loop& loop,
                                                  LoopTable& table, Controls&) {
  if (!settings.metrics) return std::make_unique<Metrics>(nullptr);
  return std::make_unique<Metrics>(GYRE_TRY(MetricsServer::open(loop, *settings.metrics, table)));
}

}  // namespace gyre::serve
