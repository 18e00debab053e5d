#pragma once

#include <memory>

#include "io/stream.h"
#include "io/timer.h"

namespace gyre::io {

// A stream whose bytes are carried by other code, such as a script's duplex.
class BridgeStream final : public Stream {
 public:
  // What the stream wants of its carrier.
  struct Demand {
    ByteBuffer output;  // To send. No more comes until sent().
    bool end = false;   // To end the writing side after that. Comes once.
    bool reading = false;
  };

  // `on_demand` runs from the loop, never from inside a call, when take() has something new.
  BridgeStream(Loop& loop, Task on_demand);

  int set_reading(bool reading) override;
  void set_referenced(bool) override {}  // It is the carrier that keeps the loop alive.
  int fd() const override { return -1; }

  Demand take();
  // These may destroy the stream.
  void sent(int status);
  void receive(Bytes bytes) { deliver(bytes); }
  void receive_end() { listener().on_end(); }

  // Expires with the stream.
  std::weak_ptr<BridgeStream> reference() const { return self_; }

 private:
  ssize_t transmit(std::span<const SharedBytes> chunks) override;
  int transmit_end() override;
  bool has_backlog() const override { return carrying_ || !demand_.output.empty(); }

  std::shared_ptr<BridgeStream> self_{this, [](BridgeStream*) {}};
  Demand demand_;
  int status_ = 0;
  bool carrying_ = false;
  bool ended_ = false;
  Timer wake_;
};

}  // namespace gyre::io
