#pragma once

#include <sys/types.h>

#include <optional>
#include <span>

#include "base/bytes.h"
#include "base/fd.h"
#include "base/lifetime.h"
#include "io/loop.h"
#include "io/write_queue.h"

namespace gyre::io {

// An ordered flow of bytes in both directions: a socket, a pipe, or a filter such as TLS on top of
// one. This class has the one write queue, and the one position up to which bytes have left it; a
// subclass moves the bytes.
//
// Calls return 0 or a negative errno, and never call the listener. A failure that a call returns
// is not also reported to the listener.
class Stream {
 public:
  // Any of these may destroy the stream.
  class Listener {
   public:
    virtual void on_data(Bytes bytes) = 0;  // The bytes are borrowed.
    virtual void on_end() = 0;
    virtual void on_read_error(int status) = 0;
    // After await_drain(): all is sent (0), or never will be (a negative errno). The failure of
    // a write that was held for a run comes unasked.
    virtual void on_drain(int status) = 0;
    // Comes before the data that it was sent with.
    virtual void on_descriptor(Fd) {}
    // After FdStream::await_connection(): 0 or a negative errno.
    virtual void on_connect(int) {}

   protected:
    ~Listener() = default;
  };

  // The most chunks that one transmit() is given.
  static constexpr size_t kMaxChunks = 64;

  explicit Stream(Loop& loop) : loop_(loop) {}
  Stream(const Stream&) = delete;
  virtual ~Stream() = default;

  void set_listener(Listener* listener) { listener_ = listener; }
  virtual int set_reading(bool reading) = 0;
  // Whether reading keeps the loop alive. Unsent bytes always do.
  virtual void set_referenced(bool referenced) = 0;
  // The descriptor at the bottom, or -1.
  virtual int fd() const = 0;

  // Sends what can go now and queues the rest. A busy loop may hold small writes: see SendList.
  int write(std::span<const SharedBytes> chunks);
  int write(Bytes bytes) {
    const SharedBytes chunk{bytes};
    return write(std::span(&chunk, 1));
  }
  // Only queues, so that small pieces leave together with the next write().
  void cork(std::span<const SharedBytes> chunks);
  // Ends the writing side once the queue is empty.
  int shutdown();
  // Sends what is held for a run. If this returns 0 and the stream is then drained(), the kernel
  // has every byte: ask before telling anybody so.
  virtual int confirm();
  // Asks for one on_drain(). Only for a stream that is not drained().
  void await_drain() { drain_awaited_ = true; }

  // Whether a writer has nothing to wait for. Held bytes do not count: see confirm().
  bool drained() const {
    return (queue_.empty() || held()) && !shutdown_pending_ && !has_backlog();
  }
  size_t queued() const { return queue_.size(); }
  uint64_t bytes_read() const { return bytes_read_; }
  uint64_t bytes_sent() const { return bytes_sent_; }
  uint64_t bytes_written() const { return bytes_sent_ + queue_.size(); }
  Loop& loop() const { return loop_; }

 protected:
  // Takes a prefix of `chunks` and returns its size, or a negative errno. After a short count, the
  // subclass calls on_writable() when it can take more.
  virtual ssize_t transmit(std::span<const SharedBytes> chunks) = 0;
  // The socket to which a run may send the queue in place of transmit(), or -1.
  virtual int socket_for_run() { return -1; }
  // For a subclass that has one: it calls on_writable() from the loop, before it reads again.
  virtual void report_soon() {}
  // Ends the writing side. May return -EAGAIN, and then calls on_writable() to be asked again.
  virtual int transmit_end() = 0;
  // Whether bytes that transmit() took are still on their way.
  virtual bool has_backlog() const { return false; }
  // Nothing is queued any more.
  virtual void on_queue_empty() {}

  // Sends as much of the queue as it can, without telling the listener.
  int flush();
  // A subclass calls this before it reads from, lends or closes its socket.
  void leave_run() {
    if (held()) loop_.send_list().flush();
  }
  // 0, or the negative errno of the first write that failed.
  int write_status() const { return write_status_; }
  // These two may destroy the stream.
  void on_writable();
  void deliver(Bytes bytes) {
    bytes_read_ += bytes.size();
    listener_->on_data(bytes);
  }
  Listener& listener() const { return *listener_; }

  Lifetime lifetime_;

 private:
  friend SendList;
  bool held() const { return place_in_run_.has_value(); }
  bool hold(std::span<const SharedBytes> chunks, size_t size);
  // `result` is how much of the queue the run has sent, or a negative errno.
  void finish_held(ssize_t result);
  void advance(size_t sent);
  int fail_writes(int status);

  Loop& loop_;
  Listener* listener_ = nullptr;
  WriteQueue queue_;
  uint64_t bytes_read_ = 0;
  uint64_t bytes_sent_ = 0;
  int write_status_ = 0;  // The first failure stands for every later write.
  bool blocked_ = false;  // transmit() came up short, and on_writable() is still to come.
  std::optional<uint8_t> place_in_run_;
  bool shutdown_pending_ = false;
  bool drain_awaited_ = false;
};

}  // namespace gyre::io
