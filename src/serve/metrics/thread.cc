#include "serve/metrics/thread.h"

#include "io/thread.h"
#include "serve/topics.h"

namespace gyre::serve {

Result<std::unique_ptr<MetricsThread>> MetricsThread::start(const io::Address& address,
                                                            const LoopTable& table,
                                                            std::function<void(std::string)> ask) {
  std::unique_ptr<MetricsThread> self(new MetricsThread);
  self->loop_ = GYRE_TRY(io::Loop::create());
  self->monitor_ = std::make_unique<Monitor>(
      *self->loop_, table, [ask = std::move(ask)](int) { ask(std::string(topic::kMetrics)); });
  self->server_ = GYRE_TRY(open_metrics_port(*self->loop_, address, *self->monitor_));
  self->thread_ =
      io::start_thread("gyre metrics", [&loop = *self->loop_](const std::stop_token& stop) {
        const std::stop_callback wake(stop, [&] { loop.mailbox()->wake(); });
        while (!stop.stop_requested()) loop.poll(-1);
      });
  return self;
}

void MetricsThread::record(const Stall& stall) {
  loop_->mailbox()->post([this, stall] { monitor_->on_stall(stall); });
}

void MetricsThread::tell(std::string_view news) {
  loop_->mailbox()->post([this, text = std::string(news)] { monitor_->on_news(getpid(), text); });
}

}  // namespace gyre::serve
