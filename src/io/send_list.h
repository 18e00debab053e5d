#pragma once

#include <chrono>
#include <span>
#include <thread>

#include "base/bytes.h"
#include "base/fd.h"

namespace gyre::io {

class Stream;

// The streams whose small writes a busy loop is holding, to send them in one run. Alternating
// between a script and the kernel's TCP path evicts each from the processor's caches, and wakes the
// receiver once a write.
//
// Held bytes stay in their stream's queue, and count as sent only once the kernel has them. Whoever
// wants to know flushes the list first, and so does any other write or close. If a callback blocks,
// a courier thread sends the run. Only one loop of a process holds writes.
class SendList {
 public:
  static constexpr size_t kMostBytes = size_t{16} * 1024;  // For each stream.

  ~SendList();

  // From any thread, and from a signal handler: offers the held bytes to the kernel.
  static void send_held();
  // From any thread: likewise, and says whether the kernel has all that was held for this socket.
  static bool send_held_for(int fd);

  // The rest is for the loop's thread.
  void enable();
  // Writes are held between these two, if `ready` sockets make that worth while.
  void begin_turn(size_t ready);
  void end_turn();
  void after_event();

  bool holding() const { return holding_; }
  // Adds `chunks` to the stream's queue, unless it returns false.
  bool hold(Stream& stream, int fd, std::span<const SharedBytes> chunks);
  void flush() {
    if (count_ > 0) send_run();
  }

 private:
  using Clock = std::chrono::steady_clock;

  void send_run();
  bool start_courier();
  void set_alarm(std::chrono::nanoseconds delay);

  bool holding_ = false;
  size_t count_ = 0;
  Clock::time_point run_began_;
  Clock::time_point alarm_due_;
  Fd alarm_;  // No writes are held without it.
  std::jthread courier_;
};

}  // namespace gyre::io
