#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <mutex>
#include <span>
#include <thread>

#include "base/bytes.h"
#include "base/fd.h"

namespace gyre::io {

// While a loop works through many ready sockets, its small TCP writes wait here and leave in runs.
// Going back and forth between a script and the kernel's TCP path evicts each from the processor's
// caches, and wakes a peer on the same machine once a write.
//
// To the writer these bytes are sent. That holds because only what the socket surely has room for
// is taken, because whatever else touches a TCP socket flushes first, and because a courier thread
// flushes for a loop that is held up.
class Outbox {
 public:
  using Clock = std::chrono::steady_clock;

  // How long a write waits, at most, while the loop is getting on, and while it is not.
  static constexpr std::chrono::microseconds kLongestWait{250};
  static constexpr std::chrono::milliseconds kCourierDelay{2};

  // One socket's standing. Call step_aside() before it ends, or its descriptor is closed.
  class Sender {
   public:
    explicit Sender(int fd) : fd_(fd) {}
    // 0, or the negative errno of a write that waited here.
    int failure() const { return failure_.load(std::memory_order_relaxed); }

   private:
    friend Outbox;
    enum class Kind : uint8_t { kUnused, kUnknown, kTcp, kOther };

    bool reserve(size_t size);

    int fd_;
    std::atomic<int16_t> failure_ = 0;
    uint16_t sure_room_ = 0;
    Kind kind_ = Kind::kUnused;
    bool waiting_ = false;  // Under the mutex. The kernel cannot count what has not reached it.
  };

  static Outbox& of_this_thread();
  ~Outbox();

  // From the loop's thread. Writes are taken between open() and close().
  void open();
  void after_event();
  void close();
  // If this returns false, it has stepped aside, and the caller sends `chunks` itself.
  bool take(Sender& sender, std::span<const SharedBytes> chunks);
  // Comes before any other way of writing to the socket.
  void step_aside(Sender& sender);

  // From any thread.
  void flush();

 private:
  struct Entry {
    Sender* sender = nullptr;
    ByteBuffer bytes;
  };

  void send_entries();
  bool call_courier();
  bool start_courier();
  void set_alarm(std::chrono::nanoseconds delay);

  bool open_ = false;
  Clock::time_point run_began_;
  Clock::time_point alarm_due_;

  std::mutex mutex_;
  std::array<Entry, 16> entries_;
  std::atomic<size_t> count_ = 0;

  Fd alarm_;
  std::jthread courier_;
};

}  // namespace gyre::io
