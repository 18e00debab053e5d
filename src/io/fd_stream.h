#pragma once

#include <list>
#include <memory>

#include "base/fd.h"
#include "io/poller.h"
#include "io/stream.h"

namespace gyre::io {

// A stream on a connected socket, a pipe or a terminal. Calls on a socket never block; on the
// others the descriptor's own O_NONBLOCK decides.
class FdStream final : public Stream, private Watcher {
 public:
  enum class Kind {
    kConnection,  // A socket that was accepted or connected here. Its writes may be held.
    kSocket,      // Any other, such as a standard stream.
    kOther,
  };

  // Stands between a stream and a socket that another thread may take away while it is idle.
  class Gate {
   public:
    virtual ~Gate() = default;
    // Called before each use of the socket. False if it has been taken.
    virtual bool enter() = 0;
  };

  FdStream(Loop& loop, Fd fd, Kind kind);
  ~FdStream() override;

  int set_reading(bool reading) override;
  void set_referenced(bool referenced) override;
  int fd() const override;

  // For a socket whose connect() has begun. Nothing may be written until on_connect().
  int await_connection();

  // Unix sockets only. Until this is on, the kernel closes any descriptor that arrives.
  void receive_descriptors(bool receive) { receives_descriptors_ = receive; }
  // Unix sockets only: sends `descriptor` with the first byte of the next write.
  void attach_descriptor(Fd descriptor);
  // Blocks until the queue is sent or the peer is gone. The listener hears of it as usual.
  void flush_blocking();

  // The gate ends before the descriptor is closed.
  void set_gate(std::unique_ptr<Gate> gate) { gate_ = std::move(gate); }
  // The socket has been taken. To the listener, which hears of it once, the peer has closed.
  void end_as_taken();

 private:
  struct Attachment {
    uint64_t offset;
    Fd descriptor;
  };

  ssize_t transmit(std::span<const SharedBytes> chunks) override;
  int socket_for_run() override;
  void report_soon() override;
  int transmit_end() override;
  void on_queue_empty() override;
  void on_ready(uint32_t events) override;
  ssize_t send_chunks(std::span<const SharedBytes> chunks, bool& complete);
  int await_room();
  ssize_t receive(MutableBytes into, Fd& descriptor);
  void finish_connecting(bool failed);
  void read_available();
  // Returns whether the stream is still there, and still reading.
  bool pass_on(Bytes bytes, Fd descriptor);
  void end_reading(int status);
  int update_interest();
  bool is_socket() const { return kind_ != Kind::kOther; }
  bool taken() { return gate_ && !gate_->enter(); }

  Fd fd_;
  std::unique_ptr<Gate> gate_;
  Kind kind_;
  bool ended_as_taken_ = false;
  bool reading_ = false;
  bool passing_on_ = false;
  bool connecting_ = false;
  bool awaits_room_ = false;
  bool referenced_ = true;
  bool receives_descriptors_ = false;
  std::list<Attachment> attachments_;
};

}  // namespace gyre::io
