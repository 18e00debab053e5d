#include "crypto/tls/stream.h"

#include <openssl/err.h>

#include <cerrno>

namespace gyre::crypto::tls {
namespace {

using Status = Connection::Status;

constexpr size_t kRecordSize = SSL3_RT_MAX_PLAIN_LENGTH;
// How much is encrypted before the stream below is asked whether it took it.
constexpr size_t kBatchSize = 4 * kRecordSize;

// Connections take turns with this, so that an idle one holds no buffer.
thread_local ByteBuffer spare_output;

std::optional<OpenSslError> failure_of(Status status) {
  if (status != Status::kFailed) return std::nullopt;
  return fail_openssl("The TLS connection failed").error();
}

// Cuts chunks into runs for SSL_write(). Small ones are joined, so that they share a record.
class Runs {
 public:
  explicit Runs(std::span<const SharedBytes> chunks) : rest_(chunks) {}

  // Empty at the end.
  Bytes next() {
    if (!refill()) return {};
    if (current_.size() >= kRecordSize || rest_.empty()) return take(kBatchSize);
    size_t size = 0;
    while (size < joined_.size() && refill()) {
      const Bytes piece = take(joined_.size() - size);
      std::ranges::copy(piece, joined_.begin() + size);
      size += piece.size();
    }
    return Bytes(joined_).first(size);
  }

 private:
  bool refill() {
    for (; current_.empty() && !rest_.empty(); rest_ = rest_.subspan(1)) current_ = rest_.front();
    return !current_.empty();
  }

  Bytes take(size_t most) {
    const Bytes taken = current_.first(std::min(most, current_.size()));
    current_ = current_.subspan(taken.size());
    return taken;
  }

  std::span<const SharedBytes> rest_;
  Bytes current_;
  std::array<uint8_t, kRecordSize> joined_;
};

}  // namespace

Stream::Stream(std::unique_ptr<io::Stream> below, std::shared_ptr<Connection> connection,
               std::unique_ptr<Observer> observer, Bytes received, std::unique_ptr<Gate> gate)
    : io::Stream(below->loop()),
      below_(std::move(below)),
      connection_(std::move(connection)),
      observer_(std::move(observer)),
      gate_(std::move(gate)),
      unread_(received) {
  below_->set_listener(this);
  connection_->ask_psk = [observer = std::weak_ptr(observer_)](const char* name) {
    if (Observer* alive = observer.lock().get()) alive->on_psk_wanted(name);
  };
  update_reading();
  if (!received.empty()) schedule();
}

bool Stream::enter_gate() {
  has_entered_ = gate_ && gate_->enter();
  return has_entered_ || !gate_;
}

void Stream::leave_gate(bool is_quiet) {
  if (!gate_ || !has_entered_ || running_) return;
  if (!can_send() || !unread_.empty() || ended_ || below_ended_ || send_status_ < 0) return;
  std::shared_ptr<io::PortableTls> tls = connection_->come_to_rest();
  if (!tls) return;
  has_entered_ = false;
  gate_->leave(std::move(tls), is_quiet && drained());
}

Connection& Stream::hold_connection() {
  enter_gate();  // If it has been taken, the other thread has finished with it.
  return *connection_;
}

int Stream::set_reading(bool reading) {
  reading_ = reading;
  // A paused connection is not idle.
  if (!reading && enter_gate()) leave_gate(false);
  const bool has_news = !unread_.empty() || below_ended_;
  if (reading && has_news && !ended_ && !running_) schedule();
  return update_reading();
}

int Stream::update_reading() {
  // While paused, reading on is how a peer that leaves is noticed; but it may not fill our memory.
  return below_->set_reading(wants_input() && !below_ended_ && unread_.size() < kBatchSize);
}

void Stream::approve() {
  approved_ = true;
  if (!running_) schedule();
}

void Stream::resume() {
  paused_ = false;
  if (!running_) schedule();
}

Outcome<void> Stream::renegotiate() {
  GYRE_TRY(hold_connection().renegotiate());
  schedule();
  return {};
}

void Stream::schedule() {
  if (!wake_) {
    wake_ = std::make_unique<io::Timer>(loop(), [this] { run({}); });
    wake_->set_referenced(true);
  }
  wake_->start(0);
}

void Stream::on_data(Bytes bytes) { run(bytes); }

void Stream::on_end() {
  below_ended_ = true;
  run({});
}

void Stream::on_drain(int status) {
  if (peer_left_first_) return;
  if (status < 0) {
    send_status_ = status;
    // With nothing left in the queue, this is what makes the next flush meet the failure.
    shutdown();
    await_drain();  // A write that was held below has been reported as done.
  }
  on_writable();
}

void Stream::run(Bytes arrived) {
  if (running_) {
    // A script's duplex can answer from inside a callback.
    unread_.append(arrived);
    schedule();
    return;
  }
  ByteBuffer earlier = std::move(unread_);
  if (!earlier.empty()) earlier.append(arrived);
  connection_->input = earlier.empty() ? arrived : earlier.bytes();
  running_ = true;
  if (!advance()) return;
  running_ = false;
  keep_unread();
  update_reading();

  if (below_ended_ && !ended_ && (unread_.empty() || paused_) && (reading_ || !approved_)) {
    if (!conclude(Status::kClosed, {})) return;
  }
  const Lifetime::Watch self(lifetime_);
  // The handshake's last message leaves together with the first data.
  if ((can_send() || ended_) && std::exchange(writer_waits_, false)) on_writable();
  if (self.ended() || paused_) return;
  // Asked first, since sending a ticket or an alert counts as a use.
  const bool is_quiet = gate_ && gate_->is_quiet();
  send_output();
  leave_gate(is_quiet);
}

void Stream::keep_unread() {
  const Bytes left = std::exchange(connection_->input, {});
  if (left.empty() || ended_) return;
  ByteBuffer all(left);
  all.append(unread_.bytes());
  unread_ = std::move(all);
}

bool Stream::advance() {
  if (!report_events()) return false;
  while (handshake_due_ && !paused_ && !ended_) {
    const bool stops_at_hello = connection_->will_stop_at_hello();
    if (!shake_hands()) return false;
    // Only an answer that came at once lets it go further now.
    if (!stops_at_hello || connection_->will_stop_at_hello()) break;
  }
  return decrypt() && begin_renegotiation();
}

bool Stream::shake_hands() {
  const Lifetime::Watch self(lifetime_);
  const Status status = std::shared_ptr(connection_)->handshake();
  std::optional<OpenSslError> failure = failure_of(status);
  if (self.ended()) return false;
  if (status == Status::kDone) handshake_due_ = false;
  return report_events() && conclude(status, std::move(failure));
}

bool Stream::decrypt() {
  const Lifetime::Watch self(lifetime_);
  Connection::Record plain;
  // No data stays inside OpenSSL, but a second handshake message in one record may.
  bool after_event = false;
  while ((after_event || !connection_->input.empty()) && approved_ && !paused_ && wants_input()) {
    if (!enter_gate()) break;
    size_t count = 0;
    const Status status = std::shared_ptr(connection_)->read(plain, count);
    std::optional<OpenSslError> failure = failure_of(status);
    if (self.ended()) return false;
    after_event = !connection_->events.empty();
    if (!report_events()) return false;
    if (approved_ && count > 0) deliver(Bytes(plain).first(count));
    if (self.ended() || !conclude(status, std::move(failure))) return false;
  }
  return true;
}

size_t Stream::records_in_hand() const {
  const Bytes input = connection_->input;
  size_t count = 0;
  // A record's header ends with its length, in two bytes.
  for (size_t end = SSL3_RT_HEADER_LENGTH; end <= input.size(); count++)
    end += (input[end - 2] << 8 | input[end - 1]) + SSL3_RT_HEADER_LENGTH;
  return count;
}

bool Stream::begin_renegotiation() {
  if (!connection_->renegotiation_due() || !can_send() || ended_) return true;
  const Status status = connection_->begin_renegotiation();
  std::optional<OpenSslError> failure = failure_of(status);
  return report_events() && conclude(status, std::move(failure));
}

bool Stream::report_events() {
  std::vector<Event>& events = connection_->events;
  while (!events.empty() && !paused_) {
    const Lifetime::Watch self(lifetime_);
    Event event = std::move(events.front());
    events.erase(events.begin());
    if (event.kind == Event::Kind::kHello) paused_ = true;
    if (event.kind == Event::Kind::kHandshake) approved_ = false;
    observer_->on_event(std::move(event));
    if (self.ended()) return false;
  }
  return true;
}

bool Stream::conclude(Status status, std::optional<OpenSslError> failure) {
  if (status != Status::kClosed && !failure) return true;
  const Lifetime::Watch self(lifetime_);
  ended_ = true;
  update_reading();
  if (failure) {
    send_output();  // The alert.
    send_status_ = -EPROTO;
    observer_->on_failure(*std::move(failure));
  } else {
    listener().on_end();
  }
  return !self.ended();
}

int Stream::send_output() {
  ByteBuffer& output = connection_->output;
  if (output.empty()) return send_status_;
  if (send_status_ == 0) send_status_ = below_->write(output.bytes());
  if (!below_->drained()) below_->await_drain();
  output.clear();
  spare_output = std::move(output);
  return send_status_;
}

int Stream::confirm() {
  if (peer_left_first_) return 0;
  const int status = below_->confirm();
  if (!below_->drained()) below_->await_drain();
  return status;
}

void Stream::await_handshake() {
  writer_waits_ = true;
  if (handshake_due_ && !running_) schedule();
}

ssize_t Stream::transmit(std::span<const SharedBytes> chunks) {
  if (send_status_ < 0) return send_status_;
  // Another process may be using the next nonces by now.
  if (!enter_gate()) return -EPIPE;
  if (!can_send()) {
    await_handshake();
    return ended_ && !paused_ ? -EPIPE : 0;
  }
  const ssize_t taken = encrypt(chunks);
  if (taken >= 0) leave_gate(false);
  return taken;
}

ssize_t Stream::encrypt(std::span<const SharedBytes> chunks) {
  Runs runs(chunks);
  ssize_t taken = 0;
  Bytes run = runs.next();
  while (!run.empty() && below_->drained()) {
    ByteBuffer& output = connection_->output;
    if (output.empty()) output = std::move(spare_output);
    for (; !run.empty() && output.size() < kBatchSize; run = runs.next()) {
      const Status status = connection_->write(run);
      if (status == Status::kWaiting) {
        // The next run sends the hello, and reads on for the answer.
        writer_waits_ = true;
        schedule();
        return taken;
      }
      if (status != Status::kDone) {
        ERR_clear_error();
        return -EPROTO;
      }
      taken += std::ssize(run);
    }
    if (const int status = send_output()) return status;
  }
  if (!below_->drained()) below_->await_drain();
  return taken;
}

int Stream::transmit_end() {
  if (!enter_gate()) return 0;
  if (const int status = send_status_ < 0 ? send_status_ : confirm()) return status;
  if (can_send()) {
    connection_->close();
    // The peer may have closed already, and then it has no use for the notice.
    peer_left_first_ = send_output() < 0 || confirm() < 0;
    if (peer_left_first_) return send_status_ = 0;
  } else if (!ended_) {
    await_handshake();
    return -EAGAIN;
  }
  const int status = below_->shutdown();
  if (!below_->drained()) below_->await_drain();
  return status;
}

}  // namespace gyre::crypto::tls
