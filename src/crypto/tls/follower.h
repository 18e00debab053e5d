#pragma once

#include <openssl/ssl.h>

#include "crypto/tls/portable.h"

namespace gyre::crypto::tls {

// Follows the records in one direction of a connection, in whatever pieces their bytes come.
class RecordCounter {
 public:
  void add(Bytes bytes);
  void on_new_key() { sequence_ = 0; }

  bool is_between_records() const { return start_size_ == 0; }
  // How many whole records there have been under the key.
  uint64_t sequence() const { return sequence_; }
  // The first eight bytes of the last record's body, which are its explicit nonce if it has one.
  uint64_t last_nonce() const { return last_nonce_; }
  // Whether each of those has been one more than the one before, under this key.
  bool nonces_count_up() const { return nonces_count_up_; }

 private:
  void end_record();

  std::array<uint8_t, RecordHeader::kSize + sizeof(uint64_t)> start_{};
  size_t start_size_ = 0;
  size_t unseen_ = 0;  // Of the body, once the header is whole.
  uint64_t sequence_ = 0;
  uint64_t last_nonce_ = 0;
  bool nonces_count_up_ = true;
};

struct LoggedSecrets {
  Traffic client;
  Traffic server;
  Secret exporter{};
  int count = 0;
};

// Learns the state of a server's record layer, which OpenSSL does not give out, from its key log
// and from the bytes that it reads and writes. It understands only a handshake and then data. After
// anything else it is lost for good, and the connection must stay with OpenSSL.
class Follower {
 public:
  void on_input(Bytes bytes) { input_.add(bytes); }
  void on_output(Bytes bytes) { output_.add(bytes); }
  void on_key_log(std::string_view line);
  // OpenSSL has returned the data of one record.
  void on_data() { data_sequence_++; }

  // When the handshake is done. Null if its cipher or extensions are beyond a RecordWriter.
  std::shared_ptr<Portable> establish(SSL* ssl, Agreement agreement);
  // Whether OpenSSL has read a record that gave no data, such as a KeyUpdate or an alert.
  bool is_lost() const { return input_.sequence() != data_sequence_; }
  // Brings `portable` up to date, unless OpenSSL is in the middle of a record.
  bool catch_up(Portable& portable) const;

 private:
  RecordCounter input_;
  RecordCounter output_;
  uint64_t data_sequence_ = 0;
  std::optional<Wiped<LoggedSecrets>> secrets_{std::in_place};  // Until the handshake is done.
};

}  // namespace gyre::crypto::tls
