#pragma once

#include <algorithm>
#include <array>
#include <atomic>

#include "serve/settings.h"

namespace gyre::serve {

// The routes that some loop is limiting, in the memory that all the processes share. A loop with
// few requests can miss the rise of a queue, and would then fill all the room that the others make.
class Alarms {
 public:
  // `usual_latency` is the route's with no queue, as far as the caller knows.
  void raise(uint64_t shape, Millis time, double usual_latency) {
    const auto latency = static_cast<uint16_t>(std::clamp<double>(usual_latency, 1, UINT16_MAX));
    alarms_[shape % kPlaces].store({static_cast<uint32_t>(time), tag_of(shape), latency},
                                   std::memory_order_relaxed);
  }
  // What raise() has lately been given, or 0.
  double usual_latency(uint64_t shape, Millis time) const {
    const Alarm alarm = alarms_[shape % kPlaces].load(std::memory_order_relaxed);
    // Another loop's clock may be a little ahead.
    const Millis age = static_cast<int32_t>(static_cast<uint32_t>(time) - alarm.time);
    return alarm.tag == tag_of(shape) && std::abs(age) < kLifetime ? alarm.usual_latency : 0;
  }

 private:
  static constexpr size_t kPlaces = 256;
  static constexpr Millis kLifetime = 1000;

  struct alignas(uint64_t) Alarm {
    uint32_t time;  // The low bits.
    uint16_t tag;   // Tells apart the shapes that have the same place.
    uint16_t usual_latency;
  };
  static_assert(std::atomic<Alarm>::is_always_lock_free);

  static uint16_t tag_of(uint64_t shape) { return static_cast<uint16_t>(shape / kPlaces); }

  std::array<std::atomic<Alarm>, kPlaces> alarms_;
};

}  // namespace gyre::serve
