#pragma once

#include <cstdint>

#include "io/loop.h"
#include "io/uv_handle.h"

namespace gyre::io {

// A timer for native code. It does not keep the loop alive unless told to.
class Timer {
 public:
  Timer(Loop& loop, Task on_expiry) : on_expiry_(std::move(on_expiry)) {
    uv_timer_init(loop.uv(), handle_.get());
    handle_.set_referenced(false);
  }

  void start(uint64_t delay_ms, uint64_t repeat_ms = 0) {
    uv_update_time(handle_->loop);
    uv_timer_start(
        handle_.get(), [](uv_timer_t* timer) { static_cast<Timer*>(timer->data)->on_expiry_(); },
        delay_ms, repeat_ms);
  }
  void stop() { uv_timer_stop(handle_.get()); }
  void set_referenced(bool referenced) { handle_.set_referenced(referenced); }

 private:
  Task on_expiry_;
  UvHandle<uv_timer_t> handle_{this};
};

}  // namespace gyre::io
