#include "serve/metrics/thread.h"

#include "io/thread.h"

namespace gyre::serve {

Result<std::unique_ptr<MetricsThread>> MetricsThread::start(const io::Address& address,
                                                            const LoopTable& table) {
  std::unique_ptr<MetricsThread> self(new MetricsThread);
  self->loop_ = GYRE_TRY(io::Loop::create());
  self->server_ = GYRE_TRY(MetricsServer::open(*self->loop_, address, table));
  self->thread_ =
      io::start_thread("gyre metrics", [&loop = *self->loop_](const std::stop_token& stop) {
        const std::stop_callback wake(stop, [&] { loop.mailbox()->wake(); });
        while (!stop.stop_requested()) loop.poll(-1);
      });
  return self;
}

void MetricsThread::record(const Stall& stall) {
  loop_->mailbox()->post([this, stall] { server_->record(stall); });
}

}  // namespace gyre::serve
