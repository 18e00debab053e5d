#pragma once

// A server's record layer, for a connection whose handshake took place in another process. OpenSSL
// cannot carry on from given keys. It speaks TLS 1.3 and 1.2, with AES-GCM or ChaCha20-Poly1305,
// and has no I/O.

#include <vector>

#include "crypto/tls/protection.h"

namespace gyre::crypto::tls {

// Room for one record's content, and for the type that follows it in TLS 1.3.
using RecordRoom = std::array<uint8_t, SSL3_RT_MAX_PLAIN_LENGTH + 1>;

// A copy reads on by itself, and leaves the original where it was.
class RecordReader {
 public:
  struct Result {
    enum class Kind {
      kNothing,  // The record is not whole yet, or asks for nothing.
      kData,
      kWantsKeyUpdate,
      kWantsRenegotiation,
      // These three end the reading, and are returned again by every later call.
      kClosed,
      kPeerFailed,  // It has sent `alert`.
      kFault,       // It must be sent `alert`.
    };

    bool is_last() const { return kind >= Kind::kClosed; }

    Kind kind = Kind::kNothing;
    size_t size = 0;  // Of the data.
    uint8_t alert = 0;
    int reason = 0;  // Of a failure, as OpenSSL numbers them.
  };

  RecordReader(Suite suite, const Traffic& traffic) : suite_(suite), traffic_{traffic} {}

  // Consumes at most one record.
  Result read(Bytes& input, RecordRoom& room);
  // The first data in `input`, as much as fits. It consumes nothing.
  Bytes peek(Bytes input, MutableBytes room);
  // Whether traffic() is all that another reader would need.
  bool at_rest() const { return partial_.empty() && !in_message() && !last_; }
  const Traffic& traffic() const { return traffic_; }
  // Another layer has read this many records under the key.
  void skip_to(uint64_t sequence) { traffic_.sequence = sequence; }

 private:
  bool in_message() const { return !message_.empty() || unread_hello_ > 0; }
  bool has_key();
  bool gather(Bytes& input, size_t size);
  std::optional<Result> check(RecordHeader header) const;
  Result read_record(Bytes& input, RecordRoom& room);
  Result open(Bytes record, RecordRoom& room);
  Result on_alert(Bytes content);
  Result on_key_update(Bytes content);
  Result on_hello(Bytes content);
  Result ignore();

  Suite suite_;
  Wiped<Traffic> traffic_;
  std::shared_ptr<Protection> protection_;  // Made on first use.
  std::vector<uint8_t> partial_;            // The start of a record.
  std::vector<uint8_t> message_;            // The start of a handshake message.
  size_t unread_hello_ = 0;
  int ignored_ = 0;  // Records since the last data.
  std::optional<Result> last_;
};

// It cannot be copied, since two would use the same nonces.
class RecordWriter {
 public:
  struct State {
    Traffic traffic;
    uint64_t explicit_nonce = 0;  // The next, if the suite has them.
    uint16_t record_limit = SSL3_RT_MAX_PLAIN_LENGTH;
    bool owes_key_update = false;
  };

  RecordWriter(Suite suite, const State& state) : suite_(suite), state_{state} {}

  // These append to `output`. They fail once the writing has ended.
  bool write(Bytes data, ByteBuffer& output);
  bool warn(uint8_t alert, ByteBuffer& output);
  // With close_notify, or a fatal alert.
  void end(uint8_t alert, ByteBuffer& output);
  // With no word to the peer.
  void abandon() { has_ended_ = true; }
  bool has_ended() const { return has_ended_; }

  // It goes before the next data, so many requests get one answer.
  void owe_key_update() { state_.owes_key_update = true; }
  void set_record_limit(uint16_t size) { state_.record_limit = size; }
  const State& state() const { return state_; }
  // Another layer has written this many records under the key.
  void skip_to(uint64_t sequence, uint64_t explicit_nonce);

 private:
  bool seal(uint8_t type, Bytes content, ByteBuffer& output);
  bool update_key(ByteBuffer& output);

  Suite suite_;
  Wiped<State> state_;
  std::unique_ptr<Protection> protection_;  // Made on first use.
  bool has_ended_ = false;
};

}  // namespace gyre::crypto::tls
