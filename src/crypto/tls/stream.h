#pragma once

#include "crypto/tls/connection.h"
#include "io/record_source.h"
#include "io/stream.h"
#include "io/timer.h"

namespace gyre::crypto::tls {

// TLS as a filter on another stream. After each handshake no data passes, in either direction,
// until the observer has judged the peer and called approve().
class Stream final : public io::Stream, public io::RecordSource, private io::Stream::Listener {
 public:
  // Any of these may destroy the stream.
  class Observer {
   public:
    virtual ~Observer() = default;
    virtual void on_event(Event event) = 0;
    // Answer at once, with Connection::set_psk().
    virtual void on_psk_wanted(const char* name) = 0;
    virtual void on_failure(OpenSslError error) = 0;
  };

  // Stands between a stream and its state, which another thread may take away while it is idle.
  class Gate {
   public:
    virtual ~Gate() = default;
    // Before the state is used. False if it has been taken.
    virtual bool enter() = 0;
    // Whether the listener has found the connection idle since its last use.
    virtual bool is_quiet() const = 0;
    // The state is `tls` until the next enter(). With `is_quiet`, it may be taken at once.
    virtual void leave(std::shared_ptr<io::PortableTls> tls, bool is_quiet) = 0;
  };

  // `received` is what was already read from `below`. A client says hello on the loop's turn after
  // resume() or its first write.
  Stream(std::unique_ptr<io::Stream> below, std::shared_ptr<Connection> connection,
         std::unique_ptr<Observer> observer, Bytes received, std::unique_ptr<Gate> gate);

  int set_reading(bool reading) override;
  void set_referenced(bool referenced) override { below_->set_referenced(referenced); }
  int fd() const override { return below_->fd(); }
  int confirm() override;
  size_t records_in_hand() const override;

  Connection& connection() const { return *connection_; }
  // For a change to how it reads or writes.
  Connection& hold_connection();
  // For an inherited connection, whose handshake needs no input: goes through that now.
  void proceed() { run({}); }
  void approve();
  // From inside an event: nothing more is sent or reported until resume(). kHello pauses by itself.
  void pause() { paused_ = true; }
  void resume();
  Outcome<void> renegotiate();

 private:
  void on_data(Bytes bytes) override;
  void on_end() override;
  void on_read_error(int status) override { listener().on_read_error(status); }
  void on_drain(int status) override;
  void on_connect(int status) override { listener().on_connect(status); }

  ssize_t transmit(std::span<const SharedBytes> chunks) override;
  int transmit_end() override;
  bool has_backlog() const override { return !below_->drained(); }

  // These return false if the stream was destroyed.
  bool advance();
  bool shake_hands();
  bool decrypt();
  bool begin_renegotiation();
  bool report_events();
  bool conclude(Connection::Status status, std::optional<OpenSslError> failure);

  bool enter_gate();
  void leave_gate(bool is_quiet);
  ssize_t encrypt(std::span<const SharedBytes> chunks);
  void run(Bytes arrived);
  void schedule();
  void keep_unread();
  void await_handshake();
  int update_reading();
  int send_output();
  bool wants_input() const { return !ended_ && (reading_ || connection_->handshaking()); }
  bool can_send() const { return approved_ && !paused_ && !connection_->handshaking(); }

  std::unique_ptr<io::Stream> below_;
  std::shared_ptr<Connection> connection_;  // Shared with a call that is inside OpenSSL.
  std::shared_ptr<Observer> observer_;
  std::unique_ptr<Gate> gate_;  // Null unless the connection may move.
  std::unique_ptr<io::Timer> wake_;
  ByteBuffer unread_;
  int send_status_ = 0;
  bool has_entered_ = true;
  bool reading_ = false;
  bool running_ = false;
  bool paused_ = false;
  bool approved_ = false;
  bool handshake_due_ = true;  // The first one. Reading drives any other.
  bool writer_waits_ = false;  // For can_send().
  bool below_ended_ = false;
  bool peer_left_first_ = false;  // Our closing notice could not be sent.
  bool ended_ = false;            // Nothing more will be read.
};

}  // namespace gyre::crypto::tls
