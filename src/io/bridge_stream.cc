#include "io/bridge_stream.h"

namespace gyre::io {

BridgeStream::BridgeStream(Loop& loop, Task on_demand)
    : Stream(loop), wake_(loop, std::move(on_demand)) {
  wake_.set_referenced(true);
}

int BridgeStream::set_reading(bool reading) {
  if (std::exchange(demand_.reading, reading) != reading) wake_.start(0);
  return 0;
}

BridgeStream::Demand BridgeStream::take() {
  carrying_ = has_backlog();
  return std::exchange(demand_, {.reading = demand_.reading});
}

void BridgeStream::sent(int status) {
  carrying_ = false;
  status_ = status;
  on_writable();
}

ssize_t BridgeStream::transmit(std::span<const SharedBytes> chunks) {
  if (status_ < 0 || carrying_) return status_;
  const size_t before = demand_.output.size();
  for (const SharedBytes& chunk : chunks) demand_.output.append(chunk.bytes);
  wake_.start(0);
  return static_cast<ssize_t>(demand_.output.size() - before);
}

int BridgeStream::transmit_end() {
  if (std::exchange(ended_, true)) return 0;
  demand_.end = true;
  wake_.start(0);
  return 0;
}

}  // namespace gyre::io
