#pragma once

#include <sys/types.h>

#include <cerrno>
#include <span>

#include "base/bytes.h"
#include "base/fd.h"
#include "base/lifetime.h"
#include "io/loop.h"
#include "io/write_queue.h"

namespace gyre::io {

// An ordered flow of bytes in both directions: a socket, a pipe, or a filter such as TLS on top of
// one. This class holds the one write queue; a subclass moves the bytes.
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
    // After await_drain(): all is sent (0), or never will be (a negative errno).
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
  virtual ~Stream();

  void set_listener(Listener* listener) { listener_ = listener; }
  virtual int set_reading(bool reading) = 0;
  // Whether reading keeps the loop alive. Unsent bytes always do.
  virtual void set_referenced(bool referenced) = 0;
  // The descriptor at the bottom, or -1.
  virtual int fd() const = 0;

  // Sends what can go now and queues the rest.
  int write(std::span<const SharedBytes> chunks);
  int write(Bytes bytes) {
    const SharedBytes chunk{bytes};
    return write(std::span(&chunk, 1));
  }
  // Whether write_file() may be called.
  virtual bool sends_files() const { return false; }
  // Like write(), for a slice of a file between two pieces of framing. The kernel takes the slice
  // from its cache, when the peer has room for it.
  int write_file(Bytes before, files::Slice slice, Bytes after);
  // Queues until the next write() or Loop::flush_streams(), so that small writes leave together.
  void hold(std::span<const SharedBytes> chunks);
  // Ends the writing side once the queue is empty.
  int shutdown();
  // Asks for one on_drain(). Only for a stream that is not drained().
  void await_drain() { drain_awaited_ = true; }

  bool drained() const { return queue_.empty() && !shutdown_pending_ && !has_backlog(); }
  size_t queued() const { return queue_.size(); }
  uint64_t bytes_read() const { return bytes_read_; }
  uint64_t bytes_written() const { return bytes_written_; }  // The queue included.
  Loop& loop() const { return loop_; }

 protected:
  // Takes a prefix of `chunks` and returns its size, or a negative errno. After a short count, the
  // subclass calls on_writable() when it can take more.
  virtual ssize_t transmit(std::span<const SharedBytes> chunks) = 0;
  // Likewise, for a subclass that sends_files().
  virtual ssize_t transmit_file(files::Slice) { return -ENOTSUP; }
  // Ends the writing side. May return -EAGAIN, and then calls on_writable() to be asked again.
  virtual int transmit_end() = 0;
  // Whether bytes that transmit() took are still on their way.
  virtual bool has_backlog() const { return false; }
  // Nothing is queued any more.
  virtual void on_queue_empty() {}

  // Sends as much of the queue as it can, without telling the listener.
  int flush();
  // These two may destroy the stream.
  void on_writable();
  void deliver(Bytes bytes) {
    bytes_read_ += bytes.size();
    listener_->on_data(bytes);
  }
  Listener& listener() const { return *listener_; }

  Lifetime lifetime_;

 private:
  friend Loop;
  void flush_held();
  // Returns how much of the queue's front it offered, and the result of that.
  std::pair<size_t, ssize_t> transmit_front();
  int fail_writes(int status);

  Loop& loop_;
  Listener* listener_ = nullptr;
  WriteQueue queue_;
  uint64_t bytes_read_ = 0;
  uint64_t bytes_written_ = 0;
  int write_status_ = 0;  // The first failure stands for every later write.
  bool blocked_ = false;  // transmit() came up short, and on_writable() is still to come.
  bool held_ = false;     // In the loop's list.
  bool shutdown_pending_ = false;
  bool drain_awaited_ = false;
};

}  // namespace gyre::io
